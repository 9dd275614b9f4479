import { aws_events, aws_sqs, Duration, Stack } from 'aws-cdk-lib';
import { AnyPrincipal, Effect, PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import { Construct } from 'constructs';
import { Releases } from './releases';
import { acknowledge } from '../../identity/acknowledge';
import { condition, equals } from '../../permissions/conditions';
import { Format } from '../../permissions/formats';
import { Inputs } from '../../permissions/inputs';
import { warnOfUnknownProps } from '../../private/unknown-props';

const QUEUE_NAME: Format = { description: 'a standard queue\'s name: up to 80 letters, digits, dashes and underscores', pattern: /^[\w-]+$/, longest: 80 };

/** Properties of `KarpenterInterruptionQueue`. */
export interface KarpenterInterruptionQueueProps {
  /** The Karpenter release, which decides the events that the queue gets. During an upgrade, give the new one. */
  readonly version: string;

  /**
   * The name of the queue.
   *
   * @default - CloudFormation generates one
   */
  readonly queueName?: string;

  /**
   * The key that encrypts the messages. The policy of an imported key must let EventBridge decrypt and generate data keys.
   *
   * @default - a key that SQS manages
   */
  readonly encryptionKey?: IKey;
}

/** The queue that tells Karpenter of Spot interruptions, maintenance and stopped instances. Only its own rules can send to it. */
export class KarpenterInterruptionQueue extends Construct {
  /** The queue, for the `interruptionQueue` of a Karpenter role. */
  public readonly queue: aws_sqs.IQueue;

  constructor(scope: Construct, id: string, props: KarpenterInterruptionQueueProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'KarpenterInterruptionQueueProps', props);
    const inputs = new Inputs(this);
    const releases = new Releases(inputs, { version: props.version });
    const eventBridge = new ServicePrincipal('events.amazonaws.com');
    const { encryptionKey } = props;
    if (encryptionKey !== undefined) {
      inputs.keyArn('encryptionKey', encryptionKey);
      // By account, because the rules' ARNs would make the key depend on the queue that depends on it.
      encryptionKey.grant(eventBridge.withConditions(equals('aws:SourceAccount', Stack.of(this).account)), 'kms:Decrypt', 'kms:GenerateDataKey');
    }

    this.queue = new aws_sqs.Queue(this, 'Queue', {
      queueName: inputs.optionalText('queueName', props.queueName, QUEUE_NAME),
      retentionPeriod: Duration.minutes(5),
      encryption: encryptionKey ? aws_sqs.QueueEncryption.KMS : aws_sqs.QueueEncryption.SQS_MANAGED,
      encryptionMasterKey: encryptionKey,
      enforceSSL: true,
    });
    acknowledge(this.queue, ['AwsSolutions-SQS3'], 'A notice is worthless within minutes, so nobody would replay a dead-letter queue.');

    const ruleArns = [
      this.forward('HealthRule', 'aws.health', ['AWS Health Event']),
      this.forward('InstanceRule', 'aws.ec2', [
        'EC2 Spot Instance Interruption Warning',
        'EC2 Instance Rebalance Recommendation',
        'EC2 Instance State-change Notification',
        ...releases.from('1.10') ? ['EC2 Capacity Reservation Instance Interruption Warning'] : [],
      ]),
    ];
    const send = { actions: ['sqs:SendMessage'], resources: [this.queue.queueArn] };
    this.queue.addToResourcePolicy(new PolicyStatement({
      ...send,
      principals: [eventBridge],
      conditions: condition('ArnEquals', 'aws:SourceArn', ruleArns),
    }));
    // A forged notice drains a node, and without this any principal of the account with sqs:SendMessage could send one.
    this.queue.addToResourcePolicy(new PolicyStatement({
      ...send,
      effect: Effect.DENY,
      principals: [new AnyPrincipal()],
      conditions: condition('ArnNotEquals', 'aws:SourceArn', ruleArns),
    }));
  }

  /** Sends these events to the queue, and gives the rule's ARN. */
  private forward(id: string, source: string, detailTypes: string[]): string {
    return new aws_events.CfnRule(this, id, {
      eventPattern: { 'source': [source], 'detail-type': detailTypes },
      targets: [{ id: 'Queue', arn: this.queue.queueArn }],
    }).attrArn;
  }
}
