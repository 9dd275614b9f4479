import { App, AppProps, Stack } from 'aws-cdk-lib';
import { run } from './run';
import { ACCOUNT, scratch } from './samples';
import { KarpenterIrsaRole, KarpenterIrsaRoleProps } from '../../src';
import { provider, REGION, role } from '../support/world';

export const newFolder = scratch();
export const env = { account: ACCOUNT, region: REGION };

export function synthApp(build: (app: App) => void, props: AppProps = {}) {
  const app = new App({ outdir: newFolder(), ...props });
  build(app);
  return app.synth().directory;
}

export const synth = (build: (stack: Stack) => void) => synthApp((app) => build(new Stack(app, 'Iam', { env })));

export function karpenter(stack: Stack, props: Partial<KarpenterIrsaRoleProps> = {}) {
  return new KarpenterIrsaRole(stack, 'Karpenter', {
    clusterName: 'alpha', version: '1.14.1', oidcProvider: provider(stack), nodeRoles: [role(stack, 'alpha-node')], roleName: 'alpha-karpenter', ...props,
  });
}

export async function json(...args: string[]) {
  const { stdout, stderr } = await run([...args, '--json']);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}
