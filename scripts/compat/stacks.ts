import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { tool } from './trees';
import { exampleNames } from '../examples';

/** A change to one of these replaces the resource. */
const IDENTIFYING = [
  'RoleName', 'UserName', 'GroupName', 'InstanceProfileName', 'ManagedPolicyName', 'QueueName', 'Name', 'Path', 'Description', 'Serial',
  'ClusterName', 'Namespace', 'ServiceAccount', 'PrincipalArn',
];

/** The examples of OpenShift make their operators only once the cluster has an ID. */
const CONTEXT = { infrastructureId: 'prod-x7k2p' };

/** Runs each example of a tree, and gives the folders of the assemblies. An error or a finding fails here too. */
export function synthesizeExamples(tree: string, output: string): string[] {
  return exampleNames(path.join(tree, 'examples')).map((name) => {
    const cwd = path.join(tree, 'examples', name);
    const { context } = JSON.parse(fs.readFileSync(path.join(cwd, 'cdk.json'), 'utf8'));
    const CDK_OUTDIR = path.join(output, name);
    const env = { ...process.env, CDK_OUTDIR, CDK_CONTEXT_JSON: JSON.stringify({ ...CONTEXT, ...context }), CDK_VALIDATION: 'false' };
    execFileSync(tool('ts-node'), ['--transpileOnly', 'app.ts'], { cwd, env });
    return CDK_OUTDIR;
  });
}

/** Each resource of an assembly, with all that makes it the same resource to CloudFormation. */
export function resourcePromises(assembly: string): string[] {
  return fs.readdirSync(assembly, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.template.json')).flatMap((file) => {
    const { Resources = {} } = JSON.parse(fs.readFileSync(path.join(assembly, file), 'utf8'));
    return Object.entries<{ Type: string; Properties?: Record<string, unknown> }>(Resources).map(([id, { Type, Properties = {} }]) => {
      const identifying = Object.fromEntries(IDENTIFYING.map((name) => [name, Properties[name]]));
      return `${path.basename(assembly)}/${file}: ${id} ${Type} ${JSON.stringify(identifying)}`;
    });
  });
}
