import { App, Aws, CfnResource, Stack, aws_iam as iam, aws_sqs as sqs } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { FixedDocument } from '../../src/identity/fixed-document';

function policyOn(stack: Stack, id: string, arn: string) {
  const document = new FixedDocument([{ actions: ['sqs:SendMessage'], resources: [arn] }]);
  return { document, resource: new iam.ManagedPolicy(stack, id, { document }).node.defaultChild as CfnResource };
}

function resourcesIn(stack: Stack) {
  return Object.values(Template.fromStack(stack).findResources('AWS::IAM::ManagedPolicy'))
    .map(({ Properties }) => Properties.PolicyDocument.Statement[0].Resource);
}

test('an override of one policy leaves another with the same ARN alone', () => {
  const stack = new Stack();
  const arn = `arn:${Aws.PARTITION}:sqs:us-west-2:111122223333:queue`;
  policyOn(stack, 'First', arn).resource.addPropertyOverride('PolicyDocument.Statement.0.Resource.Fn::Join.1.2', ':sqs:*:*:*');
  policyOn(stack, 'Second', arn);

  expect(resourcesIn(stack).map((resource) => resource['Fn::Join'][1][2])).toEqual([':sqs:*:*:*', ':sqs:us-west-2:111122223333:queue']);
});

test('a reference to another stack is imported, even if the document was resolved before synthesis', () => {
  const app = new App({ context: { '@aws-cdk/core:defaultCrossStackReferences': 'strong' } });
  const queue = new sqs.Queue(new Stack(app, 'Queues'), 'Queue');
  const stack = new Stack(app, 'Iam');
  stack.resolve(policyOn(stack, 'Policy', queue.queueArn).document);

  expect(resourcesIn(stack)).toEqual([{ 'Fn::ImportValue': expect.stringMatching(/^Queues:/) }]);
});
