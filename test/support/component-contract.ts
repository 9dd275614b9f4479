import * as iam from 'aws-cdk-lib/aws-iam';
import { describeConditions } from './conditions-contract';
import { actionsOf, deployedPolicies, Deployment } from './deploy';
import { deploy, Unknowns } from './deployed-fixture';
import { ExplainedStatement, explainedStatements } from './explained';
import { build, Case, configurations, familyOfFixture, Fixture, knows, readCases, titleOf } from './fixture';
import { expectGolden, goldenLines, goldenText } from './golden';
import { actionExists, hasResourceTypes, resourcePart, supportsKey } from './iam-data';
import { findings } from './packs';
import { readRecordings } from './recordings';
import { describeReplay } from './replay';
import { refused } from './simulate';
import { ACCOUNT, newStack } from './world';
import { HIDDEN_DEPENDENCIES } from '../../src/permissions/hidden-dependencies';

const MANAGED_POLICY_LIMIT = 6144;
/** Of IAM's default quota of 10, so that users can attach their own. */
const MOST_POLICIES = 7;

/**
 * What every component must hold to.
 *
 * @param siblings the fixtures of the same file. A `…User` and its `…Role` among them are twins, and the first answers for both.
 */
export function describeContract(fixture: Fixture, _index?: number, siblings: readonly Fixture[] = [fixture]) {
  const first = siblings.find((sibling) => familyOfFixture(sibling) === familyOfFixture(fixture))!;
  const cases = fixture.cases.flatMap(readCases);
  const recordings = readRecordings(titleOf(fixture));
  const everyFeature = Object.keys(fixture.features);
  const deployed = (needs: string[], unknowns?: Unknowns) => deploy(fixture, needs, unknowns);
  const isShared = (needs: string[]) => first !== fixture && knows(first, needs);
  // What depends on the policies alone is not asked of a twin again, since its policies are shown to be equal.
  const ownCases = fixture.cases.filter((file) => first === fixture || !first.cases.includes(file)).flatMap(readCases);
  const withHolder = configurations(fixture).filter((needs, index) => index < 2 || !isShared(needs));
  const everyStatement = () => [...new Map(withHolder.flatMap((needs) => explainedStatements(deployed(needs).subject))
    .map((statement) => [JSON.stringify(statement), statement])).values()];
  const eachCase = (expectation: Case['expect'], title: string, check: (each: Case) => Promise<void>) => (
    named(ownCases, expectation).forEach(([id, each]) => test(`${title} ${id}`, () => check(each)))
  );

  describe(titleOf(fixture), () => {
    eachCase('allow', 'allows', async ({ needs, requests }) => {
      expect(await refused(deployed(needs).policies, requests)).toEqual([]);
    });

    eachCase('deny', 'refuses', async ({ needs, requests }) => {
      expect(await refused(deployed(needs).policies, requests)).not.toEqual([]);
    });

    recordings.forEach((recording) => describeReplay(fixture, recording));

    test('has the same policies with a deploy-time name', () => {
      for (const needs of withHolder.filter((each) => !each.some((need) => fixture.needsLiteralName?.[need]))) {
        expect([needs, deployed(needs, 'name').policies]).toEqual([needs, deployed(needs).policies]);
      }
    });

    if (first !== fixture) {
      test(`has the policies of ${titleOf(first)}`, () => {
        for (const needs of configurations(fixture).filter(isShared)) {
          expect([needs, deployed(needs).policies]).toEqual([needs, deploy(first, needs).policies]);
        }
      });
    }

    test('has the logical IDs and the policies of its golden file', () => {
      const [none, every, ...alternatives] = configurations(fixture);
      const lines = (needs: string[], showPolicies = !isShared(needs)) => goldenLines(
        new Deployment(deployed(needs).subject.node.scope), ['AssumeRolePolicyDocument', ...showPolicies ? ['PolicyDocument'] : []],
      );
      expectGolden(titleOf(fixture).replaceAll(' ', '-'), goldenText([
        { title: 'By default', lines: lines(none) },
        { title: 'With every feature', lines: lines(every), after: lines(none, !isShared(every)) },
        ...alternatives.map((needs) => ({ title: `With every feature and ${needs.at(-1)}`, lines: lines(needs), after: lines(every, !isShared(needs)) })),
      ]));
    });

    if (first === fixture) {
      // Such a stack's policies must work in every partition, so they may differ.
      test('meets its cases in a stack with no account or region', async () => {
        for (const { id, needs, requests, expect: expected } of cases) {
          const refusals = await refused(deployed(needs, 'everything').policies, requests);
          expect([id, refusals.length === 0 ? 'allow' : 'deny']).toEqual([id, expected]);
        }
      });

      describeConditions(siblings.filter((sibling) => familyOfFixture(sibling) === familyOfFixture(fixture)));
    }

    eachCase('allow', 'with every feature, allows', async ({ needs, requests }) => {
      const alternatives = needs.filter((need) => !everyFeature.includes(need));
      expect(await refused(deployed([...everyFeature, ...alternatives]).policies, requests)).toEqual([]);
    });

    test('grants only actions that exist, and that a case, a hidden dependency or upstream calls for', async () => {
      const granted = actionsOf(configurations(fixture).flatMap((needs) => deployed(needs).policies));
      const needed = new Set([
        ...named(cases, 'allow').flatMap(([, { requests }]) => requests.map((request) => request.action)),
        ...HIDDEN_DEPENDENCIES.filter(({ calls }) => calls.some((call) => granted.includes(call))).flatMap(({ needs }) => needs),
      ]);
      for (const action of granted) {
        expect([action, await actionExists(action)]).toEqual([action, true]);
      }
      expect(granted.filter((action) => !needed.has(action))).toEqual(Object.keys(fixture.keptOnUpstreamsWord ?? {}).sort());
    });

    test('tests only condition keys that its actions support', async () => {
      const unsupported = new Set<string>();
      for (const { actions, resources, conditions } of everyStatement()) {
        for (const key of Object.values(conditions).flatMap(Object.keys)) {
          for (const [action, resource] of actions.flatMap((each) => resources.map((arn) => [each, arn]))) {
            if (!await supportsKey(action, resource, key)) {
              unsupported.add(`${key} for ${action} on ${resource}`);
            }
          }
        }
      }
      expect([...unsupported]).toEqual([]);
    });

    test('gives every statement a reason, and every wildcard a kind that is true of it', async () => {
      for (const statement of everyStatement()) {
        const { actions, resources, rationale } = statement;
        expect([...rationale.actions].sort()).toEqual([...actions].sort());
        expect(rationale.reason).toMatch(/^\S.*\.$/);
        expect({ actions, resources, wildcard: rationale.wildcard, true: await isTrueKind(statement) }).toMatchObject({ true: true });
        expect(!rationale.findings || !!rationale.risk).toBe(true);
      }
    });

    test.each(withHolder.map((needs) => [needs.at(-1) ?? 'no feature', needs]))('passes the packs, up to %s', (_, needs) => {
      expect(findings(deployed(needs).subject)).toEqual([]);
    });

    test('with a deploy-time name, passes the packs and adds no function or custom resource', () => {
      const { subject } = deployed(everyFeature, 'everything');
      expect(findings(subject)).toEqual([]);
      const types = Object.values<any>(new Deployment(subject.node.scope).template.Resources).map((resource) => resource.Type);
      expect(types.filter((type) => /^Custom::|Lambda|CustomResource/.test(type))).toEqual([]);
    });

    test('leaves a wildcard that the user adds to the packs', () => {
      const subject = build(fixture, newStack(), everyFeature);
      subject.grantPrincipal.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: ['*'] }));
      const rules = findings(subject).map((finding) => finding.replace(/\[.*| at .*/, ''));
      expect(rules).toEqual(expect.arrayContaining(['AwsSolutions-IAM5', 'Tfsec-aws-iam-no-policy-wildcards']));
      expect(rules).not.toContain('Tfsec-aws-iam-no-user-attached-policies');
    });

    test('fits IAM\'s limits with the longest name, in the partition with the longest ARNs', () => {
      for (const needs of withHolder) {
        const policies = deployedPolicies(build(fixture, newStack({ env: { account: ACCOUNT, region: 'us-gov-west-1' } }), needs, 'a'.repeat(100)));
        expect(policies.length).toBeLessThanOrEqual(MOST_POLICIES);
        expect(Math.max(...policies.map((policy) => JSON.stringify(policy).length))).toBeLessThanOrEqual(MANAGED_POLICY_LIMIT);
      }
    });

    test('attaches no AWS managed policy, and names and describes none of its own', () => {
      const deployment = new Deployment(deployed(everyFeature).subject.node.scope);
      expect(JSON.stringify(deployment.template)).not.toContain(':iam::aws:policy');
      for (const { properties } of deployment.resources('AWS::IAM::ManagedPolicy')) {
        expect([properties.ManagedPolicyName, properties.Description || undefined]).toEqual([undefined, undefined]);
      }
    });
  });
}

function named(cases: Case[], expectation: Case['expect']) {
  return cases.filter((each) => each.expect === expectation).map((each) => [each.id, each] as const);
}

async function isTrueKind({ actions, resources, conditions, rationale }: ExplainedStatement) {
  const wildcards = resources.filter((resource) => /[*?]/.test(resource));
  switch (rationale.wildcard) {
    case 'unscopable': return wildcards.length > 0 && !(await Promise.all(actions.map(hasResourceTypes))).includes(true);
    case 'bounded': return wildcards.length > 0 && (hasBoundingCondition(conditions) || wildcards.every(hasNamePrefix));
    case 'residual': return wildcards.length > 0 && !!rationale.risk;
    default: return wildcards.length === 0;
  }
}

/** A positive test that fails when its key is absent. The region alone bounds nothing. */
function hasBoundingCondition(conditions: Record<string, Record<string, unknown>>) {
  return Object.entries(conditions).some(([operator, tests]) => {
    const keys = Object.keys(tests).filter((key) => key !== 'aws:RequestedRegion');
    // Route 53 sends the record names with every change, so there ForAllValues cannot pass for lack of the key.
    return /^(ForAnyValue:)?(String|Arn)(Equals|Like)$/.test(operator) ? keys.length > 0
      : /^ForAllValues:String(Equals|Like)$/.test(operator) && keys.includes('route53:ChangeResourceRecordSetsNormalizedRecordNames');
  });
}

/** Something other than the resource's type comes before the first wildcard. */
function hasNamePrefix(arn: string) {
  // An Auto Scaling group's name follows a random ID.
  const type = /^(loadbalancer|listener(-rule)?)\/(net|app)\/|^autoScalingGroup:\*:autoScalingGroupName\/|^[^/:]*[/:]?/;
  const name = arn.includes(':s3:::') ? resourcePart(arn) : resourcePart(arn).replace(type, '');
  return /^[^*?]/.test(name);
}
