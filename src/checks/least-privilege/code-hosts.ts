import { generatedName } from './targets';
import { AppModel, AppResource } from '../../app-model/model';
import { UNKNOWN } from '../../policy/text';
import { referrers } from '../lookups';

/** Something that runs code as a role. */
export interface CodeHost {
  readonly service: string;
  /** The calls that change its code, or run a command in it. */
  readonly actions: string[];
  /** What follows the account in the ARNs that those calls name. */
  names(resource: AppResource, app: AppModel): string[];
}

const servicesOf = referrers('AWS::ECS::Service', 'TaskDefinition');

const INSTANCE: CodeHost = {
  service: 'ec2',
  actions: ['ssm:SendCommand', 'ssm:StartSession', 'ssm:CreateAssociation', 'ec2:ModifyInstanceAttribute', 'ec2-instance-connect:SendSSHPublicKey'],
  names: () => [`instance/i-${UNKNOWN}`],
};

const TASK: CodeHost = {
  service: 'ecs',
  actions: ['ecs:ExecuteCommand'],
  names: (definition, app) => [UNKNOWN, ...servicesOf(app, definition).flatMap((service) => service.texts('Cluster'))]
    .map((cluster) => `task/${cluster.replace(/^arn:.*:cluster\//, '')}/${UNKNOWN}`),
};

const FUNCTION = named('lambda', 'function:', 'FunctionName', ['UpdateFunctionCode', 'UpdateFunctionConfiguration']);

/** By the type of the resource that names the role or its instance profile. */
export const CODE_HOSTS: Record<string, CodeHost[] | undefined> = {
  'AWS::AppRunner::Service': [named('apprunner', 'service/', 'ServiceName', ['UpdateService'], `/${UNKNOWN}`)],
  'AWS::AutoScaling::LaunchConfiguration': [INSTANCE],
  'AWS::Batch::JobDefinition': [named('batch', 'job-definition/', 'JobDefinitionName', ['SubmitJob'], `:${UNKNOWN}`)],
  'AWS::CodeBuild::Project': [named('codebuild', 'project/', 'Name', ['UpdateProject', 'StartBuild', 'StartBuildBatch'])],
  'AWS::EC2::Instance': [INSTANCE],
  'AWS::EC2::LaunchTemplate': [INSTANCE, { service: 'ec2', actions: ['ec2:CreateLaunchTemplateVersion'], names: () => [`launch-template/lt-${UNKNOWN}`] }],
  'AWS::ECS::TaskDefinition': [TASK],
  'AWS::EKS::Nodegroup': [INSTANCE],
  'AWS::Glue::DevEndpoint': [named('glue', 'devEndpoint/', 'EndpointName', ['UpdateDevEndpoint'])],
  'AWS::Glue::Job': [named('glue', 'job/', 'Name', ['UpdateJob', 'StartJobRun'])],
  'AWS::Lambda::Function': [FUNCTION],
  'AWS::SageMaker::NotebookInstance': [
    named('sagemaker', 'notebook-instance/', 'NotebookInstanceName', ['CreatePresignedNotebookInstanceUrl', 'UpdateNotebookInstance']),
  ],
  'AWS::Serverless::Function': [FUNCTION],
  'AWS::StepFunctions::StateMachine': [named('states', 'stateMachine:', 'StateMachineName', ['UpdateStateMachine'])],
};

/** A host whose ARN has the name that a property gives it. */
function named(service: string, prefix: string, property: string, calls: string[], suffix = ''): CodeHost {
  return {
    service,
    actions: calls.map((call) => `${service}:${call}`),
    names: (resource) => [`${prefix}${resource.texts(property)[0] ?? generatedName(resource)}${suffix}`],
  };
}
