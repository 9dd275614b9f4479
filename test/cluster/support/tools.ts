import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import * as path from 'node:path';

const TOOLS = path.resolve(process.env.CLUSTER_TOOLS ?? path.join(__dirname, '..', '..', '..', '.tools'));

/** The path of a program that scripts/install-cluster-tools.sh installs. */
export function tool(folder: 'kubernetes' | 'helm3' | 'helm4', name: string): string {
  const program = path.join(TOOLS, folder, 'bin', name);
  if (!fs.existsSync(program)) {
    throw new Error(`${program} is missing. Run scripts/install-cluster-tools.sh, which installs etcd, kubernetes-server, `
      + 'kubernetes-client and kubernetes-helm 3 and 4 from conda-forge with micromamba.');
  }
  return program;
}

/** Runs a program with only the given environment, so that nobody's own kubeconfig, plugins or proxy take part. */
export function execute(program: string, args: string[], env: NodeJS.ProcessEnv, input = ''): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { env, maxBuffer: 64 * 1024 * 1024 }, (error, stdout) => error ? reject(error) : resolve(stdout));
    // The exit code tells what went wrong if the program ends before it has read its input.
    child.stdin!.on('error', () => undefined).end(input);
  });
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Retries until the check stops throwing, and throws its last error when time is up. */
export async function eventually(check: () => Promise<void>, seconds = 120): Promise<void> {
  for (const deadline = Date.now() + seconds * 1000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}
