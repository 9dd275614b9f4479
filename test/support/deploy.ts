import { CfnElement, Stack, Stage, Token } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { ACCOUNT, CLUSTER, ISSUER, REGION, VPC_ID } from './world';

export interface DeployedResource {
  readonly logicalId: string;
  readonly type: string;
  /** With every intrinsic function evaluated, and string documents parsed. */
  readonly properties: any;
}

export interface Place {
  readonly partition: string;
  readonly region: string;
}

const DOCUMENTS = ['PolicyDocument', 'AssumeRolePolicyDocument'];

/** Stands in for CloudFormation: evaluates a stack's synthesized template, and fails on a reference that leads nowhere. */
export class Deployment {
  public readonly template: any;
  private readonly place: Place;

  constructor(private readonly stack: Stack, place?: Place) {
    const region = Token.isUnresolved(stack.region) ? REGION : stack.region;
    this.place = place ?? { region, partition: region.startsWith('cn-') ? 'aws-cn' : region.startsWith('us-gov-') ? 'aws-us-gov' : 'aws' };
    this.template = Stage.of(stack)!.synth().getStackArtifact(stack.artifactId).template;
  }

  public resources(type: string): DeployedResource[] {
    return Object.keys(this.template.Resources ?? {}).filter((id) => this.template.Resources[id].Type === type).map((id) => this.resource(id));
  }

  /** The resource behind an L2 construct. */
  public resourceOf(construct: IConstruct) {
    return this.resource(this.stack.getLogicalId(construct.node.defaultChild as CfnElement));
  }

  /** What a value of this stack, such as a construct's attribute, turns out to be. */
  public valueOf(value: unknown) {
    return this.evaluate(this.stack.resolve(value));
  }

  /** The documents of every policy that the template attaches to a role or a user, directly or through its groups. */
  public policiesOf(holder: { role: { roleName: string } } | { user: { userName: string } }): any[] {
    const attachments: Record<string, string[]> = {};
    if ('role' in holder) {
      attachments.Roles = [this.valueOf(holder.role.roleName)];
    } else {
      const name = this.valueOf(holder.user.userName);
      attachments.Users = [name];
      attachments.Groups = this.resources('AWS::IAM::User').find((user) => this.ref(user.logicalId) === name)!.properties.Groups;
    }
    return [...this.resources('AWS::IAM::ManagedPolicy'), ...this.resources('AWS::IAM::Policy')]
      .filter(({ properties }) => Object.entries(attachments).some(([list, names]) => names.some((name) => properties[list]?.includes(name))))
      .map(({ properties }) => properties.PolicyDocument);
  }

  private resource(logicalId: string): DeployedResource {
    const { Type: type, Properties } = this.template.Resources[logicalId];
    const properties = this.evaluate(Properties ?? {});
    for (const name of DOCUMENTS.filter((each) => typeof properties[each] === 'string')) {
      properties[name] = JSON.parse(properties[name]);
    }
    return { logicalId, type, properties };
  }

  private evaluate(value: any): any {
    if (Array.isArray(value)) {
      return value.map((item) => this.evaluate(item));
    }
    if (typeof value !== 'object' || value === null) {
      return value;
    }
    const [name, ...others] = Object.keys(value);
    if (others.length === 0 && (name === 'Ref' || name?.startsWith('Fn::'))) {
      return this.call(name, this.evaluate(value[name]));
    }
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.evaluate(item)]));
  }

  private call(name: string, args: any) {
    switch (name) {
      case 'Ref': return this.ref(args);
      case 'Fn::GetAtt': return this.attribute(args[0], args[1]);
      case 'Fn::Join': return args[1].join(args[0]);
      case 'Fn::Split': return args[1].split(args[0]);
      case 'Fn::Select': return args[1][args[0]];
      case 'Fn::ImportValue': return this.output((output) => output.Export?.Name === args);
      case 'Fn::GetStackOutput': return this.output((_, id, stack) => id === args.OutputName && stack.stackName === args.StackName);
      default: throw new Error(`The templates should not need ${name}.`);
    }
  }

  private output(matches: (output: any, id: string, stack: Stack) => boolean) {
    for (const stack of this.stack.dependencies) {
      const producer = new Deployment(stack, this.place);
      const found = Object.entries<any>(producer.template.Outputs ?? {}).find(([id, output]) => matches(output, id, stack));
      if (found) {
        return producer.evaluate(found[1].Value);
      }
    }
    throw new Error(`${this.stack.stackName} reads an output that none of its dependencies has.`);
  }

  private ref(id: string): string {
    const { partition, region } = this.place;
    const pseudo = { 'AWS::Partition': partition, 'AWS::Region': region, 'AWS::AccountId': ACCOUNT, 'AWS::URLSuffix': 'amazonaws.com' }[id];
    const known = pseudo ?? this.template.Parameters?.[id]?.Default;
    if (known !== undefined) {
      return known;
    }
    const resource = this.template.Resources[id];
    if (!resource) {
      throw new Error(`${this.stack.stackName} refers to ${id}, which it does not define.`);
    }
    const { Name, RoleName, UserName, GroupName, InstanceProfileName, QueueName, BucketName, Config, Url } = resource.Properties ?? {};
    switch (resource.Type) {
      case 'AWS::EKS::Cluster':
      case 'Custom::AWSCDK-EKS-Cluster': return this.evaluate(Name ?? Config?.name ?? CLUSTER);
      case 'AWS::IAM::OIDCProvider':
      case 'Custom::AWSCDKOpenIdConnectProvider': return this.arn('iam', `oidc-provider/${this.evaluate(Url).replace('https://', '')}`);
      case 'AWS::IAM::ManagedPolicy': return this.arn('iam', `policy/${id}`);
      case 'AWS::IAM::AccessKey': return id;
      case 'AWS::EC2::VPC': return VPC_ID;
      default: return this.evaluate(RoleName ?? UserName ?? GroupName ?? InstanceProfileName ?? QueueName ?? BucketName ?? id);
    }
  }

  private attribute(id: string, attribute: string): string {
    const name = this.ref(id);
    const { Type, Properties } = this.template.Resources[id];
    if (attribute === 'OpenIdConnectIssuerUrl') {
      return `https://${ISSUER}`;
    }
    if (attribute === 'QueueName') {
      return name;
    }
    if (attribute !== 'Arn') {
      return `${id}.${attribute}`;
    }
    const path = this.evaluate(Properties?.Path ?? '/');
    return {
      'AWS::IAM::Role': this.arn('iam', `role${path}${name}`),
      'AWS::IAM::User': this.arn('iam', `user${path}${name}`),
      'AWS::IAM::InstanceProfile': this.arn('iam', `instance-profile${path}${name}`),
      'AWS::IAM::OIDCProvider': name,
      'AWS::S3::Bucket': `arn:${this.place.partition}:s3:::${name}`,
      'AWS::SQS::Queue': this.arn('sqs', name),
      'AWS::KMS::Key': this.arn('kms', `key/${name}`),
      'AWS::Events::Rule': this.arn('events', `rule/${name}`),
      'AWS::EKS::Cluster': this.arn('eks', `cluster/${name}`),
      'Custom::AWSCDK-EKS-Cluster': this.arn('eks', `cluster/${name}`),
    }[Type as string] ?? this.arn('unknown', name);
  }

  private arn(service: string, resource: string) {
    return `arn:${this.place.partition}:${service}:${service === 'iam' ? '' : this.place.region}:${ACCOUNT}:${resource}`;
  }
}

/** The policies of a construct of this library, as IAM would hold them. */
export function deployedPolicies(holder: IConstruct & Parameters<Deployment['policiesOf']>[0], place?: Place) {
  return new Deployment(Stack.of(holder), place).policiesOf(holder);
}

export function statementsOf(policies: any[]): { actions: string[]; resources: string[]; conditions: Record<string, Record<string, any>> }[] {
  return policies.flatMap((policy) => policy.Statement).map((statement) => ({
    actions: [statement.Action].flat(),
    resources: [statement.Resource].flat(),
    conditions: statement.Condition ?? {},
  }));
}

export function actionsOf(policies: any[]) {
  return [...new Set(statementsOf(policies).flatMap((statement) => statement.actions))].sort();
}
