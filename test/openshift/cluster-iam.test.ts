import { Stack } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as s3 from 'aws-cdk-lib/aws-s3';
import { parse } from 'yaml';
import { clusterIam, ID, outputs, warnings, zone, ZONE_ROLE_ARN, zoneRole } from './world';
import { Identity, OpenShiftClusterIam, OpenShiftClusterIamProps, OpenShiftOperator, OperatorCredentials } from '../../src';
import { actionsOf, deployedPolicies, Deployment, statementsOf } from '../support/deploy';
import { findings } from '../support/packs';
import { trusts } from '../support/simulate';
import { ACCOUNT, deployTime, ISSUER, key, KEY_ARN, newStack, provider, role, securityGroup, vpc, VPC_ID } from '../support/world';

type Props = (stack: Stack) => Partial<OpenShiftClusterIamProps>;

const accessKeys = OperatorCredentials.accessKeys({ serial: 1 });
const STEP_ONE = { infrastructureId: undefined };

const MODES: [string, Props][] = [
  ['an issuer URL', () => ({})],
  ['a provider, and an installer from before 4.17', (stack) => ({ credentials: OperatorCredentials.fromOidcProvider(provider(stack)), installerVersion: '4.16' })],
  ['access keys, names and a shared network', (stack) => ({
    credentials: accessKeys,
    installer: { accessKey: { serial: 1 } },
    namePrefix: 'alpha',
    path: '/openshift/',
    vpc: vpc(stack),
    privateZone: zone(stack, 'Z0ALPHAPRIVATE'),
    privateZoneRole: zoneRole(stack),
    controlPlane: { sessionManager: true },
  })],
];

function create(props: Props = () => ({}), more: Partial<OpenShiftClusterIamProps> = {}) {
  const stack = newStack();
  return { stack, cluster: clusterIam(stack, { ...props(stack), ...more }) };
}

function policiesOf(cluster: OpenShiftClusterIam, id: string) {
  return deployedPolicies(cluster.node.findChild(id) as any);
}

function resourcesFor(cluster: OpenShiftClusterIam, id: string, action: string) {
  return statementsOf(policiesOf(cluster, id)).filter(({ actions }) => actions.includes(action)).flatMap(({ resources }) => resources);
}

describe.each(MODES)('with %s', (_, props) => {
  const one = create(props, STEP_ONE);
  const two = create(props);

  test('step two replaces nothing: it adds resources, and changes only policy documents', () => {
    const [before, after] = [one, two].map(({ stack }) => new Deployment(stack).template);
    const withoutDocument = (each: any) => ({ ...each, Metadata: undefined, Properties: { ...each.Properties, PolicyDocument: undefined } });
    expect(Object.keys(before.Resources).length).toBeGreaterThanOrEqual(8);
    for (const [id, resource] of Object.entries(before.Resources)) {
      expect([id, withoutDocument(after.Resources[id])]).toEqual([id, withoutDocument(resource)]);
    }
    expect(after.Outputs).toMatchObject(before.Outputs);
  });

  test('both steps pass the packs, and warn only of an installer that makes profiles', () => {
    expect([one, two].flatMap(({ cluster }) => findings(cluster))).toEqual([]);
    const makesProfiles = resourcesFor(two.cluster, 'Installer', 'iam:CreateInstanceProfile').length > 0;
    expect([warnings(one.cluster), warnings(two.cluster)]).toEqual([[], makesProfiles ? ['installerCreatesProfiles'] : []]);
  });

  test('step one has both profiles, no operator, and an installer that changes nothing', () => {
    expect(new Deployment(one.stack).resources('AWS::IAM::InstanceProfile')).toHaveLength(2);
    expect(one.cluster.operators).toBeUndefined();
    expect(actionsOf(policiesOf(one.cluster, 'Installer')).filter((action) => !/:(Describe|Get|List|AssumeRole$)/.test(action))).toEqual([]);
  });

  test('the installer and the machine API pass exactly the two node roles, and the installer creates no role or user', () => {
    const nodeRoles = new Deployment(two.stack).valueOf([two.cluster.controlPlaneRole.roleArn, two.cluster.workerRole.roleArn]);
    expect(resourcesFor(two.cluster, 'Installer', 'iam:PassRole')).toEqual(nodeRoles);
    expect(resourcesFor(two.cluster, 'MachineApi', 'iam:PassRole')).toEqual(nodeRoles);
    expect(actionsOf(policiesOf(two.cluster, 'Installer')).filter((action) => /^iam:(Create(Role|User|AccessKey)|Put|Attach|Update)/.test(action))).toEqual([]);
  });
});

test('keeps its logical IDs', () => {
  const { Resources, Outputs } = new Deployment(create().stack).template;
  expect(Object.keys({ ...Resources, ...Outputs }).map((id) => id.replace(/^Cluster|[0-9A-F]{8}$/g, '')).sort()).toEqual([
    'Authentication', 'CloudNetworkConfigEgressIpPolicy', 'CloudNetworkConfigRole', 'CloudNetworkConfigSecret', 'ControlPlaneInstanceProfile',
    'ControlPlaneLoadBalancerPolicy', 'ControlPlaneNodePolicy', 'ControlPlaneRole', 'CredentialOperatorReadPolicy', 'CredentialOperatorRole',
    'CredentialOperatorSecret', 'EbsCsiRole', 'EbsCsiSecret', 'EbsCsiSnapshotPolicy', 'EbsCsiVolumePolicy', 'ImageRegistryRole',
    'ImageRegistrySecret', 'ImageRegistryStoragePolicy', 'IngressDnsPolicy', 'IngressRole', 'IngressSecret', 'InstallConfig',
    'InstallerDnsAndStoragePolicy', 'InstallerMachinePolicy', 'InstallerNetworkPolicy', 'InstallerNewNetworkPolicy', 'InstallerNodeInputPolicy',
    'InstallerReadAndCleanupPolicy', 'InstallerRole', 'InstallerRoleArn', 'InstallerTrafficPolicy', 'MachineApiLaunchInputPolicy',
    'MachineApiLoadBalancerPolicy', 'MachineApiMachinePolicy', 'MachineApiRole', 'MachineApiSecret', 'OidcProvider', 'WorkerInstanceProfile',
    'WorkerNodePolicy', 'WorkerRole',
  ]);
});

describe('each operator', () => {
  const sts = create();
  const users = create(() => ({ credentials: accessKeys }));
  const providerArn = `arn:aws:iam::${ACCOUNT}:oidc-provider/oidc.example.com/alpha`;

  describe.each([
    ['ImageRegistry', 'openshift-image-registry', 'installer-cloud-credentials', ['cluster-image-registry-operator', 'registry']],
    ['MachineApi', 'openshift-machine-api', 'aws-cloud-credentials', ['machine-api-controllers']],
    ['Ingress', 'openshift-ingress-operator', 'cloud-credentials', ['ingress-operator']],
    ['EbsCsi', 'openshift-cluster-csi-drivers', 'ebs-cloud-credentials', ['aws-ebs-csi-driver-operator', 'aws-ebs-csi-driver-controller-sa']],
    ['CloudNetworkConfig', 'openshift-cloud-network-config-controller', 'cloud-credentials', ['cloud-network-config-controller']],
    ['CredentialOperator', 'openshift-cloud-credential-operator', 'cloud-credential-operator-iam-ro-creds', ['cloud-credential-operator']],
  ])('%s', (id, namespace, name, accounts) => {
    const file = `manifests/${namespace}-${name}-credentials.yaml`;
    const operatorRole: iam.IRole = (sts.cluster.node.findChild(id) as any).role;

    test('has the same permissions as a role and as a user', () => {
      expect(policiesOf(users.cluster, id)).toEqual(policiesOf(sts.cluster, id));
    });

    test('trusts only its own service accounts, with the audience openshift', async () => {
      const policy = new Deployment(sts.stack).resourceOf(operatorRole).properties.AssumeRolePolicyDocument;
      const admits = (account: string, aud = 'openshift') => trusts(policy, providerArn, 'sts:AssumeRoleWithWebIdentity', {
        'oidc.example.com/alpha:sub': `system:serviceaccount:${account}`,
        'oidc.example.com/alpha:aud': aud,
      });
      for (const account of accounts) {
        expect([await admits(`${namespace}:${account}`), await admits(`default:${account}`), await admits(`${namespace}:${account}`, 'other')])
          .toEqual([true, false, false]);
      }
      expect(await admits(`${namespace}:default`)).toBe(false);
    });

    test('yields a Secret with its role\'s ARN, under ccoctl\'s file name', () => {
      expect(parse(outputs(sts.stack)[file])).toEqual({
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name, namespace },
        type: 'Opaque',
        stringData: {
          credentials: `[default]\nsts_regional_endpoints = regional\nrole_arn = ${new Deployment(sts.stack).valueOf(operatorRole.roleArn)}\n` +
            'web_identity_token_file = /var/run/secrets/openshift/serviceaccount/token',
        },
      });
    });

    test('as a user, yields a command that names its own secret', () => {
      const secretArn = new Deployment(users.stack).valueOf((users.cluster.node.findChild(id) as any).accessKeySecret.secretArn);
      expect(outputs(users.stack)[`Prints ${file}`]).toContain(`--secret-id '${secretArn}'`);
    });
  });

  test('is a typed member, as is the installer', () => {
    expect(Object.keys(sts.cluster.operatorRoles!)).toEqual(Object.values(OpenShiftOperator));
    expect(sts.cluster.operatorRoles!.ingress).toBe(sts.cluster.operators!.ingress);
    expect(users.cluster.operatorUsers!.ingress).toBe(users.cluster.operators!.ingress);
    expect(sts.cluster.installerRole).toBe(sts.cluster.installer);
    expect([sts.cluster.operatorUsers, users.cluster.operatorRoles, sts.cluster.installerUser]).toEqual([undefined, undefined, undefined]);
  });

  test('has its secret key in Secrets Manager only', () => {
    const { Resources, Outputs } = new Deployment(users.stack).template;
    const holders = Object.values<any>({ ...Resources, ...Outputs }).filter((each) => JSON.stringify(each).includes('SecretAccessKey'));
    expect(holders.map((each) => each.Type)).toEqual(Array(6).fill('AWS::SecretsManager::Secret'));
  });
});

describe('the issuer', () => {
  const issuerIn = (stack: Stack) => parse(outputs(stack)['manifests/cluster-authentication-02-config.yaml']).spec.serviceAccountIssuer;

  test('gets a provider from its URL, for which the roles wait, and their trust stays readable to cdk diff', () => {
    const { stack } = create();
    const deployment = new Deployment(stack);
    const [{ logicalId, properties }] = deployment.resources('AWS::IAM::OIDCProvider');
    expect(properties).toEqual({ Url: 'https://oidc.example.com/alpha', ClientIdList: ['openshift', 'sts.amazonaws.com'] });
    const waiting = Object.values<any>(deployment.template.Resources).filter(({ DependsOn }) => DependsOn?.includes(logicalId));
    expect(waiting.map((each) => typeof each.Properties.AssumeRolePolicyDocument)).toEqual(Array(6).fill('object'));
    expect(issuerIn(stack)).toBe('https://oidc.example.com/alpha');
  });

  test('is read from a provider\'s ARN', () => {
    const { stack } = create((each) => ({ credentials: OperatorCredentials.fromOidcProvider(provider(each)) }));
    expect(new Deployment(stack).resources('AWS::IAM::OIDCProvider')).toEqual([]);
    expect(issuerIn(stack)).toBe(`https://${ISSUER}`);
  });

  test.each<[string, (stack: Stack) => string]>([
    ['host', (stack) => `https://${deployTime(stack, 'Host', 'd1.cloudfront.net')}`],
    ['URL', (stack) => deployTime(stack, 'Url', 'https://d1.cloudfront.net')],
  ])('may have a deploy-time %s, as may the ID', (_, url) => {
    const { stack, cluster } = create((each) => ({ credentials: OperatorCredentials.fromIssuerUrl(url(each)), infrastructureId: deployTime(each, 'Id', ID) }));
    const [statement] = new Deployment(stack).resourceOf((cluster.operators!.ingress as any).role).properties.AssumeRolePolicyDocument.Statement;
    expect(statement.Principal.Federated).toBe(`arn:aws:iam::${ACCOUNT}:oidc-provider/d1.cloudfront.net`);
    expect(statement.Condition.StringEquals['d1.cloudfront.net:aud']).toBe('openshift');
    expect(issuerIn(stack)).toBe('https://d1.cloudfront.net');
    expect([...findings(cluster), ...warnings(cluster)]).toEqual([]);
  });
});

describe('the install-config lines', () => {
  const configOf = (props: Props) => parse(outputs(create(props, { ...STEP_ONE, namePrefix: 'alpha' }).stack)['install-config.yaml']);

  test('name the profiles, the region and a shared zone', () => {
    expect(configOf((stack) => ({ privateZone: zone(stack, 'Z0ALPHAPRIVATE'), privateZoneRole: zoneRole(stack) }))).toEqual({
      credentialsMode: 'Manual',
      controlPlane: { name: 'master', platform: { aws: { iamProfile: 'alpha-control-plane' } } },
      compute: [{ name: 'worker', platform: { aws: { iamProfile: 'alpha-worker' } } }],
      platform: { aws: { region: 'us-west-2', hostedZone: 'Z0ALPHAPRIVATE', hostedZoneRole: ZONE_ROLE_ARN, defaultMachinePlatform: { iamProfile: 'alpha-worker' } } },
    });
  });

  test.each([['4.14', 'iamRole'], ['4.16.30', 'iamRole'], ['4.17', 'iamProfile'], ['4.22.0-rc.1', 'iamProfile'], ['5.0', 'iamProfile']])(
    'suit the installer of %s, with %s',
    (installerVersion, nodeKey) => {
      expect(configOf(() => ({ installerVersion })).compute[0].platform.aws).toEqual({ [nodeKey]: 'alpha-worker' });
    },
  );
});

test('hands each option to its part', () => {
  const { stack, cluster } = create((each) => ({
    vpc: vpc(each),
    volumeKeys: [key(each)],
    additionalNodeRoles: [role(each, 'gpu')],
    permissionsBoundary: iam.ManagedPolicy.fromManagedPolicyName(each, 'Boundary', 'boundary'),
    installer: { destroy: false, identity: Identity.assumedBy(role(each, 'pipeline')) },
    controlPlane: { sessionManager: true },
    worker: { ecrPull: true },
    imageRegistry: { bucket: s3.Bucket.fromBucketName(each, 'Images', 'corp-images') },
    machineApi: { dedicatedHosts: true },
    ingress: { hostedZones: [zone(each, 'Z0ALPHAPRIVATE')] },
    ebsCsi: { snapshotLock: true, volumeKeys: [] },
  }));
  expect(['Installer', 'MachineApi', 'EbsCsi'].map((id) => resourcesFor(cluster, id, 'kms:CreateGrant'))).toEqual([[KEY_ARN], [KEY_ARN], []]);
  expect(['Installer', 'ControlPlane', 'CloudNetworkConfig'].filter((id) => !JSON.stringify(policiesOf(cluster, id)).includes(VPC_ID))).toEqual([]);
  expect(resourcesFor(cluster, 'MachineApi', 'iam:PassRole')).toContain(`arn:aws:iam::${ACCOUNT}:role/gpu`);
  expect(resourcesFor(cluster, 'Installer', 'ec2:CreateTags')).toContainEqual(expect.stringContaining(':dedicated-host/'));
  expect(resourcesFor(cluster, 'Installer', 'ec2:DeleteVolume')).toEqual([]);
  expect(resourcesFor(cluster, 'ImageRegistry', 's3:PutObject')).toEqual(['arn:aws:s3:::corp-images/*']);
  expect(resourcesFor(cluster, 'Ingress', 'route53:ChangeResourceRecordSets')).toEqual(['arn:aws:route53:::hostedzone/Z0ALPHAPRIVATE']);
  const wanted = { ControlPlane: 'ssm:UpdateInstanceInformation', Worker: 'ecr:BatchGetImage', MachineApi: 'ec2:AllocateHosts', EbsCsi: 'ec2:LockSnapshot' };
  expect(Object.entries(wanted).filter(([id, action]) => resourcesFor(cluster, id, action).length === 0)).toEqual([]);
  const roles = new Deployment(stack).resources('AWS::IAM::Role');
  expect(roles.map(({ properties }) => properties.PermissionsBoundary)).toEqual(Array(9).fill(`arn:aws:iam::${ACCOUNT}:policy/boundary`));
  expect(JSON.stringify(roles)).toContain('role/pipeline');
});

test('the machine API can replace the installer\'s machines, and the controller manager can open the nodes\' untagged groups', () => {
  const { stack, cluster } = create((each) => ({
    installer: { securityGroups: [securityGroup(each, 'sg-0c')], volumeKeys: [key(each)] },
    machineApi: { securityGroups: [securityGroup(each, 'sg-0d')], volumeKeys: [] },
  }));
  const groups = (id: string, action: string) => resourcesFor(cluster, id, action).flatMap((arn) => arn.match(/sg-0.$/) ?? []);
  expect(groups('MachineApi', 'ec2:RunInstances')).toEqual(['sg-0d', 'sg-0c']);
  expect(resourcesFor(cluster, 'MachineApi', 'kms:CreateGrant')).toEqual([KEY_ARN]);
  expect(groups('ControlPlane', 'ec2:AuthorizeSecurityGroupIngress')).toEqual(['sg-0d']);

  const { installerRole, operatorRoles } = cluster;
  const admitted = cluster.volumeKeyPolicyStatements.map((statement) => stack.resolve(statement.toStatementJson()).Principal.AWS);
  const holders = [installerRole, operatorRoles!.machineApi, operatorRoles!.ebsCsi];
  expect(admitted).toEqual(holders.flatMap((each) => Array(2).fill(stack.resolve(each!.role.roleArn))));
});

test('an operator that is off gets no identity and no Secret, and a grant to it warns', () => {
  const { stack, cluster } = create(() => ({ disabledOperators: [OpenShiftOperator.IMAGE_REGISTRY] }));
  cluster.operators!.imageRegistry.grantPrincipal.addToPrincipalPolicy(new iam.PolicyStatement({ actions: ['s3:GetObject'], resources: ['*'] }));
  expect(Object.keys(outputs(stack)).filter((name) => name.endsWith('-credentials.yaml'))).toHaveLength(5);
  expect(JSON.stringify(new Deployment(stack).template)).not.toMatch(/ImageRegistry/);
  expect([cluster.operatorRoles!.imageRegistry, warnings(cluster)]).toEqual([undefined, [expect.stringContaining('s3:GetObject')]]);
});

test('privateZone without vpc warns from step one, because the installer rejects the pair', () => {
  const props: Props = (stack) => ({ privateZone: zone(stack, 'Z0ALPHAPRIVATE') });
  expect([STEP_ONE, {}].map((step) => warnings(create(props, step).cluster))).toEqual([['privateZoneNeedsVpc'], ['privateZoneNeedsVpc']]);
});

test('the longest namePrefix fits IAM\'s limit on names', () => {
  const roles = new Deployment(create(() => ({ namePrefix: 'a'.repeat(43) })).stack).resources('AWS::IAM::Role');
  expect(Math.max(...roles.map(({ properties }) => properties.RoleName.length))).toBe(64);
});

test.each<[object, RegExp]>([
  [{ credentials: undefined }, /Cluster: credentials is undefined\. Give OperatorCredentials/],
  [{ credentials: OperatorCredentials.fromIssuerUrl('oidc.example.com') }, /issuer URL\) is "oidc.example.com"/],
  [{ credentials: OperatorCredentials.fromIssuerUrl('https://oidc.example.com/') }, /with no port, query or final slash/],
  [{ disabledOperators: ['ImageRegistry'] }, /disabledOperators\[0\] is "ImageRegistry"\. Give a member of OpenShiftOperator/],
  [{ infrastructureId: '' }, /Cluster: infrastructureId is ""/],
  [{ installerVersion: '4.13' }, /installerVersion is "4.13"\. Give a release from 4.14 on/],
  [{ installerVersion: 4.20 }, /installerVersion is 4.2\./],
  [{ namePrefix: 'a'.repeat(44) }, /namePrefix is "a+"\. Give up to 43/],
  [{ installer: { identity: Identity.ec2(), accessKey: { serial: 1 } } }, /installer has both identity and accessKey/],
  [{ clusterDomain: 'alpha', ...STEP_ONE }, /clusterDomain is "alpha"\. Give a domain/],
])('refuses bad props (%#)', (props, message) => {
  expect(() => create(() => props)).toThrow(message);
});
