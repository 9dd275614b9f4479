import { Value } from './value';
import { placeholder } from '../policy/text';
import { isObject, member } from '../private/json';
import { append } from '../private/maps';

/** For the types that others refer to by name, the property that holds the name. */
const NAME_PROPERTIES = new Map([
  ['AWS::EC2::LaunchTemplate', 'LaunchTemplateName'],
  ['AWS::IAM::Group', 'GroupName'],
  ['AWS::IAM::Role', 'RoleName'],
  ['AWS::IAM::User', 'UserName'],
  ['AWS::S3::Bucket', 'BucketName'],
]);

/** A resource as its template has it. */
export class Resource {
  public readonly type: string;
  public readonly properties: Value;

  constructor(public readonly template: Template, public readonly logicalId: string, definition: unknown) {
    this.type = String(member(definition, 'Type'));
    this.properties = new Value(member(definition, 'Properties'), template.json);
  }

  /** The texts by which other resources can refer to this one. */
  public get names(): string[] {
    const nameProperty = NAME_PROPERTIES.get(this.type);
    return [
      placeholder(this.logicalId),
      ...['Arn', 'PolicyArn', 'VpcId', 'LaunchTemplateId'].map((attribute) => placeholder(`${this.logicalId}.${attribute}`)),
      ...(nameProperty ? this.properties.get(nameProperty).texts : []),
    ];
  }
}

/** A CloudFormation template, indexed so that no look-up scans it twice. */
export class Template {
  private readonly byLogicalId = new Map<string, Resource>();
  private readonly byType = new Map<string, Resource[]>();
  private readonly byName = new Map<string, Map<string, Resource>>();

  constructor(public readonly json: unknown) {
    const resources = member(json, 'Resources');
    for (const [logicalId, definition] of Object.entries(isObject(resources) ? resources : {})) {
      const resource = new Resource(this, logicalId, definition);
      this.byLogicalId.set(logicalId, resource);
      append(this.byType, resource.type, resource);
    }
  }

  public get resources(): Resource[] {
    return [...this.byLogicalId.values()];
  }

  public resource(logicalId: string): Resource | undefined {
    return this.byLogicalId.get(logicalId);
  }

  public ofType(...types: string[]): Resource[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }

  /** The resource of a type that a text in this template names, by reference or by its physical name. */
  public named(type: string, name: string): Resource | undefined {
    if (!this.byName.has(type)) {
      this.byName.set(type, new Map(this.ofType(type).reverse().flatMap((resource) => resource.names.map((each) => [each, resource]))));
    }
    return this.byName.get(type)!.get(name);
  }
}
