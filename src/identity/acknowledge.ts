import { CfnResource } from 'aws-cdk-lib';
import { CfnManagedPolicy, Effect, ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { version as cdkNagVersion } from 'cdk-nag/package.json';
import { IConstruct } from 'constructs';
import { FixedDocument } from './fixed-document';
import { ACKNOWLEDGED_RULES } from '../app-model/record';
import { member } from '../private/json';

const WILDCARD_RULE = 'AwsSolutions-IAM5';

/** Reasons by ID, as `Validations.acknowledge()` stores them. */
type Acknowledgements = Record<string, string>;

/**
 * Acknowledges findings on the one CloudFormation resource behind an L2 construct.
 *
 * An acknowledgement covers all descendants, even later ones, so on the L2 construct it would also hide what users add.
 */
export function acknowledge(owner: IConstruct, ruleIds: readonly string[], reason: string): void {
  const resource = owner.node.defaultChild;
  if (CfnResource.isCfnResource(resource)) {
    // `Validations.acknowledge()` writes the same entry, but before aws-cdk-lib 2.274 it refuses an ID that holds an ARN.
    resource.node.addMetadata(ACKNOWLEDGED_RULES, entryFor(ruleIds, reason));
  }
}

/**
 * Acknowledges the wildcards of a policy's fixed statements for cdk-nag's AwsSolutions pack, and none that a user adds.
 * This library's own packs need no entry: they read each statement's reason from the record.
 */
export function acknowledgeWildcards(policy: ManagedPolicy, document: FixedDocument, reason: string): void {
  const resource = policy.node.defaultChild as CfnManagedPolicy | undefined;
  if (!resource) {
    return;
  }
  const entry = entryFor([WILDCARD_RULE], reason);
  const narrowTo = (ruleIds: readonly string[]): void => {
    Object.keys(entry).forEach((id) => delete entry[id]);
    Object.assign(entry, entryFor(ruleIds, reason));
  };
  resource.node.addMetadata(ACKNOWLEDGED_RULES, entry);

  // The rule's ID stands for the fixed statements only while they are alone. A finding's name may refer to another stack, and so is not
  // final until validation. Until then nothing is acknowledged, which matters only to a pack that runs without a synthesis.
  document.onAddition = ({ effect, actions, resources }) => {
    if (effect === Effect.ALLOW && [...actions, ...resources].some((text) => text.includes('*'))) {
      narrowTo([]);
    }
  };
  policy.node.addValidation({
    validate: () => {
      const isChanged = resource.policyDocument !== document || document.statementCount > document.fixed.length;
      // cdk-nag 3.0 wants each finding by name in any case.
      if (isChanged || cdkNagVersion.startsWith('3.0.')) {
        narrowTo(findingsOfFixedStatements(resource, document));
      }
      return [];
    },
  });
}

/** cdk-nag names a finding by its action or resource alone, so one that a user's statement has too is left to the user. */
function findingsOfFixedStatements(resource: CfnManagedPolicy, document: FixedDocument): string[] {
  // Loaded late, because cdk-nag's rules take a fifth of a small app's time.
  const { rules } = require('cdk-nag') as typeof import('cdk-nag'); // eslint-disable-line @typescript-eslint/no-require-imports
  const findingsOf = (Statement: unknown[]): string[] => {
    const findings = rules.iam.IAMNoWildcardPermissions(Object.create(resource, { policyDocument: { value: { Statement } } }));
    return Array.isArray(findings) ? findings : [];
  };
  const fixed: unknown[] = resource.stack.resolve(document.fixed);
  const fixedTexts = new Set(fixed.map((statement) => JSON.stringify(statement)));
  const all = [member(resource.stack.resolve(resource.policyDocument), 'Statement') ?? []].flat();
  const theirs = findingsOf(all.filter((statement) => !fixedTexts.has(JSON.stringify(statement))));
  return findingsOf(fixed).filter((finding) => !theirs.includes(finding)).map((finding) => `${WILDCARD_RULE}[${finding}]`);
}

function entryFor(ruleIds: readonly string[], reason: string): Acknowledgements {
  return Object.fromEntries(ruleIds.map((id) => [`Annotation::${id}`, reason]));
}
