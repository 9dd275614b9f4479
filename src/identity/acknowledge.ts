import { CfnResource, Validations } from 'aws-cdk-lib';
import { rules } from 'cdk-nag';
import { version as cdkNagVersion } from 'cdk-nag/package.json';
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

/** Acknowledges the rules that flag any `*` and read no conditions. Nobody can add to our policies, so a bare ID hides nothing else. */
export function acknowledgeWildcards(policy: IConstruct, reason: string): void {
  acknowledge(policy, ['Tfsec-aws-iam-no-policy-wildcards', 'AwsSolutions-IAM5'], reason);

  const resource = policy.node.defaultChild;
  if (cdkNagVersion.startsWith('3.0.') && CfnResource.isCfnResource(resource)) {
    // cdk-nag 3.0 wants each finding by name, and a name that refers to another stack is not final until validation.
    policy.node.addValidation({
      validate: () => {
        const findings = rules.iam.IAMNoWildcardPermissions(resource);
        acknowledge(policy, Array.isArray(findings) ? findings.map((finding) => `AwsSolutions-IAM5[${finding}]`) : [], reason);
        return [];
      },
    });
  }
}
