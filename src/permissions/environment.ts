import { condition, Conditions, equals } from './conditions';

/** Where a component runs. Each part may be a deploy-time value. */
export interface Location {
  readonly partition: string;
  readonly region: string;
  readonly account: string;
  /** The partition's name, if synthesis can tell it. */
  readonly knownPartition?: string;
}

/** Writes the ARNs and conditions of one partition, region and account. */
export class Environment {
  public readonly partition: string;
  public readonly region: string;
  public readonly account: string;
  private readonly knownPartition?: string;

  constructor(location: Location) {
    this.partition = location.partition;
    this.region = location.region;
    this.account = location.account;
    this.knownPartition = location.knownPartition;
  }

  /** True as well when the partition is unknown, so that such a stack gets what every partition needs. */
  public mayBeIn(partition: string): boolean {
    return (this.knownPartition ?? partition) === partition;
  }

  /** An ARN in our region and account, unless `place` says otherwise. */
  public arn(service: string, resource: string, place: { readonly region?: string; readonly account?: string } = {}): string {
    return `arn:${this.partition}:${service}:${place.region ?? this.region}:${place.account ?? this.account}:${resource}`;
  }

  public ec2(resource: string): string {
    return this.arn('ec2', resource);
  }

  /** Every EC2 resource of these types. */
  public everyEc2(...types: string[]): string[] {
    return types.map((type) => this.ec2(`${type}/*`));
  }

  /** An EC2 resource that another account may share with ours, in which case its ARN names the owner. */
  public sharedEc2(resource: string): string {
    return this.arn('ec2', resource, { account: '*' });
  }

  /** An image or a snapshot, whose ARNs name no account. */
  public ownerlessEc2(resource: string): string {
    return this.arn('ec2', resource, { account: '' });
  }

  public elb(resource: string): string {
    return this.arn('elasticloadbalancing', resource);
  }

  public iam(resource: string): string {
    return this.arn('iam', resource, { region: '' });
  }

  public s3(resource: string): string {
    return this.arn('s3', resource, { region: '', account: '' });
  }

  /** The call goes to our region. Wrong for IAM, Route 53, pricing and other services that answer elsewhere. */
  public inRegion(): Conditions {
    return equals('aws:RequestedRegion', this.region);
  }

  /** The bucket is in our account. One that does not exist has no account, and its callers wait for S3 to say that it is gone. */
  public ownBucketIfAny(): Conditions {
    return condition('StringEqualsIfExists', 'aws:ResourceAccount', this.account);
  }
}
