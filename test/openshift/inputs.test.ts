import * as path from 'node:path';
import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { folder } from './folder';
import { clusterIam, ID, warnings, zoneRole } from './world';
import {
  CredentialOperatorUser, EbsCsiOperatorUser, Identity, ImageRegistryUser, InfrastructureId, IngressUser, MachineApiUser, OpenShiftInstallerRole,
  OpenShiftInstallerUser, OpenShiftReleaseCheck, IngressRole, ReleaseException,
} from '../../src';
import { actionsOf, deployedPolicies, statementsOf } from '../support/deploy';
import { ACCOUNT, deployTime, newStack, provider, role } from '../support/world';

const clusterDomain = 'alpha.example.com';
const nodeRoles = (stack: Stack) => [role(stack, 'alpha-node')];
const profiles = (stack: Stack) => [iam.InstanceProfile.fromInstanceProfileName(stack, 'Profile', 'alpha-node')];

describe('an infrastructure ID', () => {
  const MANIFEST = 'manifests/cluster-infrastructure-02-config.yml';
  const manifest = `apiVersion: config.openshift.io/v1\nkind: Infrastructure\nspec: {}\nstatus:\n  infrastructureName: ${ID}\n`;
  const metadata = JSON.stringify({ clusterName: 'alpha', infraID: ID });

  test.each([
    ['the manifest', { [MANIFEST]: manifest }],
    ['the metadata', { 'metadata.json': metadata }],
    ['both', { [MANIFEST]: manifest, 'metadata.json': metadata }],
    ['a file that PowerShell saved', { 'metadata.json': Buffer.from(`\uFEFF${metadata}\r\n`, 'utf16le') }],
  ])('is read from %s', (_, files) => {
    const directory = folder(files);
    expect(InfrastructureId.fromInstallDirectory(directory)).toBe(ID);
    expect(InfrastructureId.fromFile(path.join(directory, Object.keys(files)[0]))).toBe(ID);
  });

  test.each([
    [{ 'install-config.yaml': 'baseDomain: example.com' }, /Run openshift-install create manifests.* After destroy cluster, .* give the old ID/],
    [{ 'metadata.json': '{"clusterName": "alpha"}' }, /metadata.json: It has neither infraID nor status.infrastructureName/],
    [{ 'metadata.json': '\n{"infraID": "*"}' }, /metadata.json:2: The infrastructure ID is "\*"/],
    [{ [MANIFEST]: manifest, 'metadata.json': '{"infraID": "alpha-b2b2b"}' }, /are for alpha-x7k2p, but its metadata.json is for alpha-b2b2b/],
  ])('is never guessed (%#)', (files, message) => {
    expect(() => InfrastructureId.fromInstallDirectory(folder(files))).toThrow(message);
  });

  test.each<[any, (stack: Stack) => object]>([
    [ImageRegistryUser, () => ({})],
    [MachineApiUser, (stack) => ({ nodeRoles: nodeRoles(stack) })],
    [EbsCsiOperatorUser, () => ({})],
    [CredentialOperatorUser, () => ({})],
    [OpenShiftInstallerUser, (stack) => ({ clusterDomain, nodeRoles: nodeRoles(stack), instanceProfiles: profiles(stack) })],
  ])(
    'without its suffix makes %p warn',
    (User, props) => {
      const warningsFor = (id: (stack: Stack) => string) => {
        const stack = newStack();
        return warnings(new User(stack, 'Subject', { infrastructureId: id(stack), ...props(stack) }));
      };
      expect(['alpha', 'prod-east1', 'my-stage'].flatMap((name) => warningsFor(() => name))).toEqual(Array(3).fill('infrastructureIdSuffix'));
      expect([...warningsFor(() => ID), ...warningsFor((stack) => deployTime(stack, 'Id', 'alpha'))]).toEqual([]);
    },
  );

  test('is cut for the names of minted users, as the credential operator cuts it', () => {
    const user = new CredentialOperatorUser(newStack(), 'Subject', { infrastructureId: 'a-rather-long-cluster-x7k2p' });
    expect(statementsOf(deployedPolicies(user))[0].resources).toEqual([`arn:aws:iam::${ACCOUNT}:user/a-rather-long-cluste-*`]);
  });
});

describe('ingress', () => {
  function policiesIn(region: string | undefined, domain = clusterDomain) {
    const stack = newStack({ env: region ? { account: ACCOUNT, region } : undefined }, { context: { '@aws-cdk/core:enablePartitionLiterals': true } });
    return deployedPolicies(new IngressUser(stack, 'Subject', { clusterDomain: domain }));
  }

  test.each([
    ['us-west-2', false, false], ['cn-north-1', false, false], ['us-gov-west-1', true, false], ['us-iso-east-1', false, true], [undefined, true, true],
  ])('in %s, writes CNAME: %s, and reads zones\' tags: %s', (region, cname, tags) => {
    const policies = policiesIn(region);
    expect([JSON.stringify(policies).includes('CNAME'), actionsOf(policies).includes('route53:ListTagsForResources')]).toEqual([cname, tags]);
  });

  test('writes the domain as Route 53 shows it to IAM', () => {
    expect(policiesIn('us-west-2', 'Alpha.Example.COM.')).toEqual(policiesIn('us-west-2'));
  });

  test.each([
    [{ clusterDomain: '*.apps.alpha.example.com' }, /clusterDomain is "\*.apps/],
    [{ clusterDomain: 'https://alpha.example.com' }, /clusterDomain is "https:/],
    [{ clusterDomain, additionalDomains: ['com'] }, /additionalDomains\[0\] is "com"/],
    [{ clusterDomain, hostedZones: [] }, /hostedZones is empty/],
    [{ clusterDomain, hostedZones: ['Z0ALPHAPRIVATE' as any] }, /hostedZones\[0\] is missing or of the wrong type/],
  ])('refuses %j', (props, message) => {
    expect(() => new IngressUser(newStack(), 'Subject', props)).toThrow(message);
  });
});

describe('the installer', () => {
  function installer(props: (stack: Stack) => object) {
    const stack = newStack();
    return new OpenShiftInstallerUser(stack, 'Subject', { clusterDomain, infrastructureId: ID, nodeRoles: nodeRoles(stack), ...props(stack) });
  }

  test.each([
    ['ready-made profiles', {}, []],
    ['ready-made roles only', { instanceProfiles: undefined }, ['installerCreatesProfiles']],
    ['no node roles', { nodeRoles: undefined, instanceProfiles: undefined }, ['installerCreatesRoles']],
    ['mint mode', { mintCredentials: true }, ['installerMintsUsers']],
    ['no ID', { infrastructureId: undefined }, ['installerNotConfined']],
    ['only reads', { infrastructureId: undefined, nodeRoles: undefined, instanceProfiles: undefined, create: false, destroy: false }, []],
  ])('with %s', (_, props, expected) => {
    const user = installer((stack) => ({ instanceProfiles: profiles(stack), ...props }));
    expect(warnings(user)).toEqual(expected);
    // It is called an administrator exactly when it can create something in IAM.
    const createsInIam = actionsOf(deployedPolicies(user)).some((action) => /^iam:Create(?!ServiceLinkedRole)/.test(action));
    expect(user.node.metadata.some(({ type, data }) => type === 'aws:cdk:warning' && /administrator in effect/.test(data))).toBe(createsInIam);
  });

  test('has the same permissions as a role and as a user', () => {
    const stack = newStack();
    const asRole = new OpenShiftInstallerRole(stack, 'Subject', { clusterDomain, infrastructureId: ID, nodeRoles: nodeRoles(stack), identity: Identity.ec2() });
    expect(deployedPolicies(asRole)).toEqual(deployedPolicies(installer(() => ({}))));
  });

  test.each([
    ['alpha.example.com', 'alpha-*'],
    ['a-name-of-well-over-21-characters.example.com', 'a-name-of-well-over-2-*'],
    ['twenty-characters-ab-cd.example.com', 'twenty-characters-ab-*'],
  ])('without an ID, expects the one that the installer would make for %s', (domain, pattern) => {
    const policies = deployedPolicies(installer(() => ({ clusterDomain: domain, infrastructureId: undefined })));
    expect(JSON.stringify(policies)).toContain(`"arn:aws:s3:::openshift-bootstrap-data-${pattern}"`);
  });

  test.each<[(stack: Stack) => object, RegExp]>([
    [(stack) => ({ nodeRoles: undefined, instanceProfiles: [iam.InstanceProfile.fromInstanceProfileName(stack, 'P', 'p')] }), /nodeRoles is missing, although/],
    [() => ({ instanceProfiles: [] }), /instanceProfiles is empty/],
    [() => ({ nodeRoles: [] }), /nodeRoles is empty/],
    [(stack) => ({ privateZoneRole: zoneRole(stack) }), /privateZone is missing, although privateZoneRole/],
    [() => ({ publicIpv4Pool: '*' }), /publicIpv4Pool is "\*"/],
    [() => ({ mintCredentials: 'false' }), /mintCredentials is "false"/],
  ])('refuses bad props (%#)', (props, message) => {
    expect(() => installer(props)).toThrow(message);
  });
});

describe('the release check', () => {
  function request({ actions = ['route53:ListHostedZones'], secret = 'cloud-credentials', accounts = ['ingress-operator'], annotations = {}, effect = 'Allow' }) {
    return [
      'kind: CredentialsRequest',
      `metadata: {name: ingress, annotations: ${JSON.stringify(annotations)}}`,
      'spec:',
      `  secretRef: {namespace: openshift-ingress-operator, name: ${secret}}`,
      `  serviceAccountNames: ${JSON.stringify(accounts)}`,
      '  providerSpec:',
      '    kind: AWSProviderSpec',
      '    statementEntries:',
      `    - {effect: ${effect}, action: ${JSON.stringify(actions)}, resource: '*'}`,
      '',
    ].join('\n');
  }
  const azure = 'kind: CredentialsRequest\nspec:\n  providerSpec: {kind: AzureProviderSpec}\n';

  /** The check comes first, as it may in an app. */
  function faults(content: string | Buffer, exceptions?: ReleaseException[]) {
    const stack = newStack();
    const check = new OpenShiftReleaseCheck(stack, 'Check', { directory: folder({ 'ingress.yaml': content, 'notes.txt': ': [', '._ingress.yaml': '\0' }), exceptions });
    new IngressRole(stack, 'Ingress', { clusterDomain, identity: Identity.irsa(provider(stack)) });
    return check.node.validate();
  }

  test.each([
    ['granted, in any letter case', { actions: ['Route53:changeResourceRecordSets'] }],
    ['behind a prop', { actions: ['sts:AssumeRole'] }],
    ['left out for a reason', { actions: ['route53:ListTagsForResources'] }],
    ['a wildcard whose every match is granted', { actions: ['route53:ChangeResource*'] }],
    ['denied', { actions: ['iam:*'], effect: 'Deny' }],
  ])('accepts an action that is %s', (_, options) => {
    expect(faults(request(options))).toEqual([]);
  });

  test.each([
    [{ actions: ['route53:ListHostedZones', 'route53:DeleteHostedZone'] }, /asks for route53:DeleteHostedZone, which Test\/Ingress neither grants/],
    [{ actions: ['route53:List*'] }, /asks for route53:List\*,/],
    [{ actions: ['novel:*'] }, /asks for novel:\*,/],
    [{ secret: 'new-credentials' }, /has no identity for its Secret openshift-ingress-operator\/new-credentials/],
    [{ accounts: ['ingress-operator', 'gateway'] }, /runs as gateway in openshift-ingress-operator, which Test\/Ingress does not trust/],
  ])('reports %j, with its file and line', (options, message) => {
    const [fault, ...others] = faults(`${azure}---\n${request(options)}`);
    expect([fault, others]).toEqual([expect.stringMatching(message), []]);
    expect(fault).toMatch(/ingress.yaml:5: ingress /);
  });

  test('reads several documents with CRLF and a byte order mark, UTF-16, and a List', () => {
    const text = `\uFEFF---\n${azure}---\n${request({ actions: ['ec2:RunInstances'] })}---\n`.replace(/\n/g, '\r\n');
    const list = `kind: List\nitems:\n- ${request({ actions: ['ec2:RunInstances'] }).replace(/\n/g, '\n  ')}`;
    expect([text, Buffer.from(text, 'utf16le'), list].map((content) => faults(content))).toEqual(Array(3).fill([expect.stringContaining('ec2:RunInstances')]));
  });

  test.each([
    ['delete', 'true', 0], ['feature-set', 'TechPreviewNoUpgrade', 0], ['feature-set', 'Default,TechPreviewNoUpgrade', 1],
  ])('with the annotation %s: %s, finds %i faults', (name, value, count) => {
    expect(faults(`${request({})}---\n${request({ secret: 'other', annotations: { [`release.openshift.io/${name}`]: value } })}`)).toHaveLength(count);
  });

  test('warns of a gated request until an exception names it, and checks it if it has an identity', () => {
    const annotations = { 'release.openshift.io/feature-gate': 'ClusterAPIMachineManagement' };
    const directory = folder({ 'gated.yaml': request({ secret: 'other', annotations }) });
    const [gated, excepted] = [[], [{ request: 'ingress', reason: 'The gate is off.' }]]
      .map((exceptions) => new OpenShiftReleaseCheck(newStack(), 'Check', { directory, exceptions }));
    expect([gated.node.validate(), warnings(gated), warnings(excepted)]).toEqual([[], ['gatedRequest'], []]);
    expect(faults(request({ actions: ['ec2:RunInstances'], annotations }))).toHaveLength(1);
  });

  test('accepts only what an exception names', () => {
    const reason = 'Granted in our own policy.';
    const asking = request({ actions: ['ec2:RunInstances', 'ec2:StopInstances'] });
    expect(faults(asking, [{ request: 'ingress', actions: ['ec2:RunInstances'], reason }])).toEqual([expect.stringContaining('asks for ec2:StopInstances,')]);
    expect(faults(asking, [{ request: 'other', reason }])).toHaveLength(1);
    expect(faults(request({ secret: 'other' }), [{ request: 'ingress', reason }])).toEqual([]);
    expect(() => faults(asking, [{ request: 'ingress', reason: ' ' }])).toThrow(/exceptions\[0\].reason is " "/);
  });

  test.each([
    [`${request({})}  oops: [\n`, /ingress.yaml:1[01]: This is not valid YAML/],
    [`${azure}---\n${request({}).replace('secretRef', 'secret')}`, /ingress.yaml:5: .*spec.secretRef.namespace is missing/],
    [request({}).replace('statementEntries', 'statements'), /ingress.yaml:1: .*statementEntries is missing/],
    [request({ effect: 'Permit' }), /statementEntries\[0\].effect is "Permit"/],
    [request({ actions: [1 as any] }), /statementEntries\[0\].action is an object, and must be a list of text/],
    ['error: unauthorized\n', /ingress.yaml:1: .*kind is missing/],
    [azure, /holds no CredentialsRequest for AWS/],
  ])('refuses what it cannot read (%#)', (content, message) => {
    expect(() => faults(content)).toThrow(message);
  });

  test('refuses a folder that does not exist', () => {
    expect(() => new OpenShiftReleaseCheck(newStack(), 'Check', { directory: path.join(folder({}), 'missing') })).toThrow(/missing: This is not a folder/);
  });

  test('fails the synthesis of a whole cluster', () => {
    const stack = newStack();
    clusterIam(stack, { releaseCheck: { directory: folder({ 'ingress.yml': request({ actions: ['ec2:RunInstances'] }) }) } });
    expect(() => deployedPolicies(stack.node.findChild('Cluster').node.findChild('Worker') as any)).toThrow(/Test\/Cluster\/Ingress neither grants/);
  });
});
