import * as fs from 'node:fs';
import { conformancePath } from './data';
import { LeastPrivilegeChecks } from '../../src/checks';
import { newStack, raw } from '../checks/support';

/** The findings for a policy that people use today, as `Rule[subject]`. */
function findingsFor(peer: string) {
  const PolicyDocument = JSON.parse(fs.readFileSync(conformancePath('peers', `${peer}.json`), 'utf8'));
  const { violations } = new LeastPrivilegeChecks().validateScope(raw(newStack(), 'Policy', 'AWS::IAM::ManagedPolicy', { PolicyDocument }));
  return violations.map(({ ruleName }) => ruleName.replace(/^\w+-|#\w+/g, ''));
}

test('the 2023 eks-blueprints Karpenter policy can pass any role, and tag its way to terminating any instance', () => {
  expect(findingsFor('karpenter--eks-blueprints-2023'))
    .toEqual(expect.arrayContaining(['PassRole[iam:PassRole]', 'DefeatableTagGuard[ec2:TerminateInstances,ec2:CreateTags]']));
});

test('the 2020 registry list has an action that does not exist', () => {
  expect(findingsFor('image-registry--openshift-2020-list').filter((finding) => finding.startsWith('Unknown'))).toEqual(['UnknownAction[s3:HeadBucket]']);
});

test.each(['karpenter--upstream-cloudformation', 'ebs-csi--upstream-cluster-scoped'])('%s, which tags bound, has no finding but its size', (peer) => {
  expect(findingsFor(peer).filter((finding) => !finding.startsWith('PolicySize'))).toEqual([]);
});
