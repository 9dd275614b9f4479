import { Value } from '../../../template/value';
import { CheckedResource } from '../checked-resource';
import { secretsIn } from '../secrets';
import { TfsecRule } from '../tfsec-rule';

const INSTANCE = 'AWS::EC2::Instance';
const LAUNCH_CONFIGURATION = 'AWS::AutoScaling::LaunchConfiguration';
const LAUNCH_TEMPLATE = 'AWS::EC2::LaunchTemplate';

const FETCH_AT_BOOT = 'Keep it in Secrets Manager, call secret.grantRead() for the instance role, and fetch it at boot.';

export const COMPUTE_RULES: TfsecRule[] = [
  {
    id: 'aws-ec2-enable-launch-config-at-rest-encryption',
    avdId: 'AVD-AWS-0008',
    severity: 'HIGH',
    types: [LAUNCH_CONFIGURATION],
    problem: 'The launch configuration has an unencrypted EBS volume.',
    fix: 'Pass encrypted: true to BlockDeviceVolume.ebs() in the blockDevices of the AutoScalingGroup.',
    fails: unencryptedVolumes,
  },
  {
    id: 'aws-ec2-no-public-ip',
    avdId: 'AVD-AWS-0009',
    severity: 'HIGH',
    types: [LAUNCH_CONFIGURATION],
    problem: 'The launch configuration gives instances a public IP address.',
    fix: 'Set associatePublicIpAddress: false on the AutoScalingGroup.',
    fails: (configuration) => configuration.get('AssociatePublicIpAddress').isOn,
  },
  {
    id: 'aws-ec2-enable-volume-encryption',
    avdId: 'AVD-AWS-0026',
    severity: 'HIGH',
    types: ['AWS::EC2::Volume'],
    problem: 'The volume is not encrypted.',
    fix: 'Set encrypted: true on the Volume.',
    fails: (volume) => volume.get('Encrypted').isOff,
  },
  {
    id: 'aws-ec2-volume-encryption-customer-key',
    avdId: 'AVD-AWS-0027',
    severity: 'LOW',
    types: ['AWS::EC2::Volume'],
    problem: 'The volume is not encrypted with a customer managed key.',
    fix: 'Set encryptionKey on the Volume.',
    fails: (volume) => volume.get('KmsKeyId').isMissing,
  },
  {
    id: 'aws-ec2-enforce-http-token-imds',
    avdId: 'AVD-AWS-0028',
    severity: 'HIGH',
    types: [INSTANCE],
    problem: 'The instance answers metadata requests that have no session token.',
    fix: 'Set requireImdsv2: true on the Instance.',
    fails: (instance, resource) => (instance.get('MetadataOptions').isMissing && !instance.get('LaunchTemplate').isMissing
      ? launchTemplatesOf(resource).some(allowsImdsV1)
      : allowsImdsV1(instance)),
  },
  {
    id: 'aws-ec2-no-secrets-in-user-data',
    avdId: 'AVD-AWS-0029',
    severity: 'CRITICAL',
    types: [INSTANCE],
    problem: 'The instance\'s user data holds a credential.',
    fix: FETCH_AT_BOOT,
    fails: (instance) => secretsIn(instance.get('UserData')),
  },
  {
    id: 'aws-ec2-no-sensitive-info',
    avdId: 'AVD-AWS-0122',
    severity: 'HIGH',
    types: [LAUNCH_CONFIGURATION],
    problem: 'The launch configuration\'s user data holds a credential.',
    fix: FETCH_AT_BOOT,
    fails: (configuration) => secretsIn(configuration.get('UserData')),
  },
  {
    id: 'aws-ec2-no-secrets-in-launch-template-user-data',
    avdId: 'AVD-AWS-0129',
    severity: 'CRITICAL',
    types: [LAUNCH_TEMPLATE],
    problem: 'The launch template\'s user data holds a credential.',
    fix: FETCH_AT_BOOT,
    fails: (template) => secretsIn(template.get('LaunchTemplateData.UserData')),
  },
  {
    id: 'aws-ec2-enforce-launch-config-http-token-imds',
    avdId: 'AVD-AWS-0130',
    severity: 'HIGH',
    types: [LAUNCH_CONFIGURATION, LAUNCH_TEMPLATE],
    problem: 'Instances launched from this answer metadata requests that have no session token.',
    fix: 'Set requireImdsv2: true on the LaunchTemplate or the AutoScalingGroup.',
    fails: (properties, { type }) => allowsImdsV1(type === LAUNCH_TEMPLATE ? properties.get('LaunchTemplateData') : properties),
  },
  {
    id: 'aws-ec2-enable-at-rest-encryption',
    avdId: 'AVD-AWS-0131',
    severity: 'HIGH',
    types: [INSTANCE],
    problem: 'The instance has an unencrypted EBS volume.',
    fix: 'Pass encrypted: true to BlockDeviceVolume.ebs() in the blockDevices of the Instance.',
    fails: unencryptedVolumes,
  },
  {
    id: 'aws-codebuild-enable-encryption',
    avdId: 'AVD-AWS-0018',
    severity: 'HIGH',
    types: ['AWS::CodeBuild::Project'],
    problem: 'The project does not encrypt its artifacts.',
    fix: 'Remove encryption: false from the Artifacts of the Project.',
    fails: (project) => [project.get('Artifacts'), ...project.get('SecondaryArtifacts').items].some((artifacts) => artifacts.get('EncryptionDisabled').isOn),
  },
  {
    id: 'aws-lambda-enable-tracing',
    avdId: 'AVD-AWS-0066',
    severity: 'LOW',
    types: ['AWS::Lambda::Function'],
    problem: 'The function is not traced with X-Ray.',
    fix: 'Set tracing: Tracing.ACTIVE on the Function.',
    fails: (handler) => handler.get('TracingConfig.Mode').isNot('Active'),
  },
  {
    id: 'aws-lambda-restrict-source-arn',
    avdId: 'AVD-AWS-0067',
    severity: 'CRITICAL',
    types: ['AWS::Lambda::Permission'],
    problem: 'An AWS service may invoke the function on behalf of any resource.',
    fix: 'Pass sourceArn to addPermission().',
    fails: (permission) => permission.get('Principal').matches(/\.amazonaws\.com$/) && permission.get('SourceArn').isMissing,
  },
  {
    id: 'aws-workspaces-enable-disk-encryption',
    avdId: 'AVD-AWS-0109',
    severity: 'HIGH',
    types: ['AWS::WorkSpaces::Workspace'],
    problem: 'The workspace has an unencrypted volume.',
    fix: 'Set rootVolumeEncryptionEnabled and userVolumeEncryptionEnabled to true on the CfnWorkspace.',
    fails: (workspace) => workspace.get('RootVolumeEncryptionEnabled').isOff || workspace.get('UserVolumeEncryptionEnabled').isOff,
  },
];

function unencryptedVolumes(machine: Value): string[] {
  return machine.get('BlockDeviceMappings').items.filter((device) => (
    device.get('VirtualName').isMissing && device.get('NoDevice').isMissing && device.get('Ebs.Encrypted').isOff
  )).map((device) => device.get('DeviceName').literal ?? '');
}

function allowsImdsV1(machine: Value): boolean {
  return machine.get('MetadataOptions.HttpTokens').isNot('required') && machine.get('MetadataOptions.HttpEndpoint').isNot('disabled');
}

/** The data of the instance's launch template, if the template defines it. */
function launchTemplatesOf(instance: CheckedResource): Value[] {
  return ['LaunchTemplateId', 'LaunchTemplateName']
    .flatMap((key) => instance.named(LAUNCH_TEMPLATE, instance.properties.get(`LaunchTemplate.${key}`)))
    .map((template) => template.get('LaunchTemplateData'));
}
