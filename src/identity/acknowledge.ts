import { CfnResource, Validations } from 'aws-cdk-lib';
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
    withoutStackTraces(() => Validations.of(resource).acknowledge(...[...ruleIds].map((id) => ({ id, reason }))));
  }
}

/** The CDK stores a trace with each acknowledgement. Ours would show only this library's frames, at a twentieth of a large app's time. */
function withoutStackTraces(action: () => void): void {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 0;
  try {
    action();
  } finally {
    Error.stackTraceLimit = limit;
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
        // Loaded late, because cdk-nag's rules take a fifth of a small app's time.
        const { rules } = require('cdk-nag') as typeof import('cdk-nag'); // eslint-disable-line @typescript-eslint/no-require-imports
        const findings = rules.iam.IAMNoWildcardPermissions(resource);
        acknowledge(policy, Array.isArray(findings) ? findings.map((finding) => `AwsSolutions-IAM5[${finding}]`) : [], reason);
        return [];
      },
    });
  }
}
