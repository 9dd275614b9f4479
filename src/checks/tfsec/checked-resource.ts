import { AppModel, AppResource } from '../../app-model/model';
import { Resource } from '../../template/template';
import { Value } from '../../template/value';
import { Deployment } from '../deployments';

/** A resource as a rule sees it: in one deployment, or else with each `Fn::If` left open. */
export class CheckedResource {
  public readonly type: string;
  public readonly properties: Value;

  constructor(public readonly app: AppModel, public readonly source: AppResource, private readonly deployment?: Deployment) {
    this.type = source.type;
    this.properties = this.propertiesOf(source.written);
  }

  /** The properties of the resources of a type, in the same template, that a value names. */
  public named(type: string, names: Value): Value[] {
    return names.texts.flatMap((name) => this.source.stack.template.named(type, name) ?? []).map((resource) => this.propertiesOf(resource));
  }

  /** Whether another resource is there whenever this one is. The conditions of another stack are taken to hold. */
  public isDeployedWith(other: AppResource): boolean {
    return this.deployment === undefined || other.stack !== this.source.stack || this.deployment.creates(other.logicalId);
  }

  private propertiesOf({ properties, template }: Resource): Value {
    return this.deployment ? new Value(properties.raw, template.json, this.deployment) : properties;
  }
}
