// One measured run: `node workloads.js NAME [COUNT]` imports, builds and synthesizes an app, then prints what that cost.
// Each workload loads its own modules, because loading them is part of the cost.
/* eslint-disable @typescript-eslint/no-require-imports */
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { App, Aws, Stack, Validations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

type Library = typeof import('../../src');
type Iam = typeof import('aws-cdk-lib/aws-iam');

export interface Cost {
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
  readonly resources: number;
  readonly functions: number;
}

/** One role or user with its documents, as our constructs wrote them, for the hand-written app to copy. */
export interface Holder {
  readonly trust?: { Principal: { Federated?: string; Service: string }; Condition: Record<string, unknown> };
  readonly policies: { Action: string | string[]; Resource: string | string[]; Condition?: Record<string, unknown> }[][];
}

const ENV = { account: '111122223333', region: 'us-west-2' };
const CLUSTERS_PER_STACK = 20;

const library = (): Library => require('cdk-k8s-least-privilege');
const iamModule = (): Iam => require('aws-cdk-lib/aws-iam');

/** The five constructs: four roles and a user. */
function withConstructs(scope: Construct, clusterName: string): void {
  const { ControllerManagerRole, Identity, ImageRegistryUser, KarpenterIrsaRole, MachineApiRole, WorkerInstanceRole } = library();
  const iam = iamModule();
  const oidcProvider = iam.OidcProviderNative.fromOidcProviderArn(scope, 'Provider', `arn:aws:iam::${ENV.account}:oidc-provider/oidc.example.com`);
  const nodeRoles = [iam.Role.fromRoleArn(scope, 'Node', `arn:${Stack.of(scope).partition}:iam::${ENV.account}:role/node`)];
  new WorkerInstanceRole(scope, 'Worker');
  new ControllerManagerRole(scope, 'ControlPlane', { clusterName });
  new ImageRegistryUser(scope, 'Registry', { infrastructureId: clusterName });
  new MachineApiRole(scope, 'MachineApi', { infrastructureId: clusterName, identity: Identity.irsa(oidcProvider), nodeRoles });
  new KarpenterIrsaRole(scope, 'Karpenter', { clusterName, version: '1.14.1', oidcProvider, nodeRoles });
}

function byHand(scope: Construct, holders: Holder[]): void {
  const iam = iamModule();
  const inPartition = (arn: string): string => arn.replace('arn:aws:', `arn:${Aws.PARTITION}:`);
  holders.forEach(({ trust, policies }, index) => {
    const federated = trust?.Principal.Federated;
    const role = trust && new iam.Role(scope, `Role${index}`, {
      assumedBy: federated ? new iam.WebIdentityPrincipal(federated, trust.Condition) : new iam.ServicePrincipal(trust.Principal.Service),
    });
    const group = role ? undefined : new iam.Group(scope, `Group${index}`);
    if (group) {
      new iam.User(scope, `User${index}`, { groups: [group] });
    } else if (!federated) {
      new iam.InstanceProfile(scope, `Profile${index}`, { role });
    }
    policies.forEach((statements, number) => new iam.ManagedPolicy(scope, `Policy${index}-${number}`, {
      roles: role && [role],
      groups: group && [group],
      statements: statements.map(({ Action, Resource, Condition }) => new iam.PolicyStatement({
        actions: [Action].flat(), resources: [Resource].flat().map(inPartition), conditions: Condition,
      })),
    }));
  });
}

/** Spreads the clusters over stacks, to stay under CloudFormation's 500 resources. */
function clusters(app: App, count: number, build: (scope: Construct, clusterName: string) => void): void {
  const { Construct: Scope } = require('constructs') as typeof import('constructs');
  const stacks: Stack[] = [];
  for (let index = 0; index < count; index++) {
    const number = Math.floor(index / CLUSTERS_PER_STACK);
    stacks[number] ??= new Stack(app, `Stack${number}`, { env: ENV });
    build(new Scope(stacks[number], `Cluster${index}`), `c${String(index).padStart(4, '0')}-x7k2p`);
  }
}

function eksCluster(app: App): import('aws-cdk-lib/aws-eks').Cluster {
  const eks = require('aws-cdk-lib/aws-eks') as typeof import('aws-cdk-lib/aws-eks');
  const { KubectlV34Layer } = require('@aws-cdk/lambda-layer-kubectl-v34');
  const stack = new Stack(app, 'Stack0', { env: ENV });
  const cluster = new eks.Cluster(stack, 'Cluster', {
    version: eks.KubernetesVersion.V1_34,
    kubectlLayer: new KubectlV34Layer(stack, 'Kubectl'),
    authenticationMode: eks.AuthenticationMode.API_AND_CONFIG_MAP,
  });
  // Reading it creates it, and both contenders need it.
  void cluster.openIdConnectProvider;
  return cluster;
}

const WORKLOADS: Record<string, (app: App, count: number) => void> = {
  'constructs': (app, count) => clusters(app, count, withConstructs),
  'by-hand': (app, count) => {
    const holdersOf: (clusterName: string) => Holder[] = require(path.join(__dirname, 'holders.js'));
    clusters(app, count, (scope, clusterName) => byHand(scope, holdersOf(clusterName)));
  },
  // Both sides of this pair load both libraries: our pack extends cdk-nag's, and the app is made of our constructs.
  'tfsec': (app, count) => {
    Validations.of(app).addPlugins(new (library().TfsecChecks)(app));
    clusters(app, count, withConstructs);
  },
  'aws-solutions': (app, count) => {
    Validations.of(app).addPlugins(new (require('cdk-nag').AwsSolutionsChecks)(app));
    clusters(app, count, withConstructs);
  },
  'bare-cluster': (app) => void eksCluster(app),
  'karpenter': (app) => {
    const cluster = eksCluster(app);
    const { Identity, KarpenterIam } = library();
    const identity = Identity.irsa(cluster.openIdConnectProvider);
    const { namespace, helmValues } = new KarpenterIam(cluster.stack, 'Karpenter', { cluster, version: '1.14.1', identity });
    // The other side installs the chart too.
    cluster.addHelmChart('Karpenter', { repository: 'oci://public.ecr.aws/karpenter/karpenter', chart: 'karpenter', namespace, values: helmValues });
  },
  'cdk-eks-karpenter': (app) => {
    const cluster = eksCluster(app);
    new (require('cdk-eks-karpenter').Karpenter)(cluster.stack, 'Karpenter', { cluster, version: '1.14.1' });
  },
};

const [name, count = '1', keepIn] = process.argv.slice(2);
const outdir = keepIn ?? fs.mkdtempSync(path.join(os.tmpdir(), 'benchmark-'));
// A kept assembly is there to be copied from, which literal ARNs make simple.
const app = new App({ outdir, context: { '@aws-cdk/core:enablePartitionLiterals': keepIn !== undefined } });
WORKLOADS[name](app, Number(count));
const assembly = app.synth();

const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
const types = assembly.stacks.flatMap(({ template }) => Object.values<{ Type: string }>(template.Resources).map(({ Type }) => Type));
const cost: Cost = {
  cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
  peakMegabytes: maxRSS / 1024,
  resources: types.length,
  functions: types.filter((type) => type === 'AWS::Lambda::Function').length,
};
console.log(JSON.stringify(cost));
if (!keepIn) {
  fs.rmSync(outdir, { recursive: true });
}
