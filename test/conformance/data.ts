import * as path from 'node:path';

/** A path inside the folder of third-party files, which cannot be committed. */
export function conformancePath(...segments: string[]): string {
  const root = process.env.CONFORMANCE_DATA;
  if (!root) {
    throw new Error('Set CONFORMANCE_DATA to the folder that holds tfsec/, openshift/, helm/ and peers/.');
  }
  return path.resolve(root, ...segments);
}
