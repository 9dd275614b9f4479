import { CfnResource, Validations } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';

/**
 * Acknowledges findings on the one CloudFormation resource behind an L2 construct.
 *
 * An acknowledgement covers all descendants, even later ones, so on the L2 construct it would also hide what users add.
 */
export function acknowledge(owner: IConstruct, ruleIds: Iterable<string>, reason: string): void {
  const resource = owner.node.defaultChild;
  if (CfnResource.isCfnResource(resource)) {
    Validations.of(resource).acknowledge(...[...ruleIds].map((id) => ({ id, reason })));
  }
}
