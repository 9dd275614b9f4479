import { Stack } from './stack';
import { ACCOUNT, PARTITION, REGION } from '../policy/text';
import { digest } from '../private/digest';

/** How references to a resource follow from its name, which its template gives or CloudFormation makes up. */
export interface Naming {
  /** The dotted path of the property that holds the name. Absent where AWS always makes up at least a part of it. */
  readonly property?: string;
  /** The ARN after the partition, with `{region}`, `{account}`, `{path}` and `{name}`. */
  readonly arn: string;
  /** For `Ref` and each attribute that follows from the name, which of the two it is. */
  readonly references: Readonly<Record<string, 'name' | 'arn'>>;
}

const usual = (property: string, arn: string): Naming => ({ property, arn, references: { Ref: 'name', Arn: 'arn' } });

export const NAMINGS: ReadonlyMap<string, Naming> = new Map([
  ['AWS::CodeBuild::Project', usual('Name', 'codebuild:{region}:{account}:project/{name}')],
  ['AWS::DynamoDB::Table', usual('TableName', 'dynamodb:{region}:{account}:table/{name}')],
  ['AWS::ECR::Repository', usual('RepositoryName', 'ecr:{region}:{account}:repository/{name}')],
  ['AWS::EKS::Cluster', usual('Name', 'eks:{region}:{account}:cluster/{name}')],
  ['AWS::IAM::Group', usual('GroupName', 'iam::{account}:group{path}{name}')],
  ['AWS::IAM::InstanceProfile', usual('InstanceProfileName', 'iam::{account}:instance-profile{path}{name}')],
  ['AWS::IAM::ManagedPolicy', { ...usual('ManagedPolicyName', 'iam::{account}:policy{path}{name}'), references: { Ref: 'arn', PolicyArn: 'arn' } }],
  ['AWS::IAM::Role', usual('RoleName', 'iam::{account}:role{path}{name}')],
  ['AWS::IAM::User', usual('UserName', 'iam::{account}:user{path}{name}')],
  ['AWS::KMS::Key', { arn: 'kms:{region}:{account}:key/{name}', references: { Ref: 'name', KeyId: 'name', Arn: 'arn' } }],
  ['AWS::Lambda::Function', usual('FunctionName', 'lambda:{region}:{account}:function:{name}')],
  ['AWS::Logs::LogGroup', usual('LogGroupName', 'logs:{region}:{account}:log-group:{name}:*')],
  ['AWS::S3::Bucket', usual('BucketName', 's3:::{name}')],
  ['AWS::SecretsManager::Secret', { arn: 'secretsmanager:{region}:{account}:secret:{name}', references: { Ref: 'arn', Id: 'arn' } }],
  ['AWS::SNS::Topic', { ...usual('TopicName', 'sns:{region}:{account}:{name}'), references: { Ref: 'arn', TopicArn: 'arn', TopicName: 'name' } }],
  ['AWS::SQS::Queue', { property: 'QueueName', arn: 'sqs:{region}:{account}:{name}', references: { Arn: 'arn', QueueName: 'name' } }],
  ['Custom::AWSCDK-EKS-Cluster', usual('Config.name', 'eks:{region}:{account}:cluster/{name}')],
]);

/** The ARN of a resource with this name in a stack's account and region. */
export function arnOf({ arn }: Naming, stack: Stack, name: string, path: string = '/'): string {
  const fields: Record<string, string> = { region: stack.region ?? REGION, account: stack.account ?? ACCOUNT, path, name };
  return `arn:${stack.partition ?? PARTITION}:${arn.replace(/\{(\w+)\}/g, (_, field: string) => fields[field])}`;
}

/** A linked placeholder, such as `<Prod/Key.Arn>`. A label that cannot stand in one is made to, and stays distinct. */
export function labelled(label: string): string {
  const safe = label.replace(/[^\w:./ @#-]|^[/ #]/g, '_');
  return safe === label ? `<${label}>` : `<${safe}#${digest(label)}>`;
}

/** The path of the construct that users know: `Stack/Role`, not `Stack/Role/Resource`. */
export function constructPathOf(stack: Stack, logicalId: string): string {
  const path = stack.paths.get(logicalId) ?? `${stack.path}/${logicalId}`;
  const short = path.replace(/\/(Resource|Default)$/, '');
  return short === stack.path ? path : short;
}
