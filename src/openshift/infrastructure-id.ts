import * as fs from 'node:fs';
import * as path from 'node:path';
import { Token } from 'aws-cdk-lib';
import { FORMATS } from '../permissions/formats';
import { PermissionSet } from '../permissions/permission-set';
import { InputError } from '../private/input-error';
import { quote } from '../private/prop-error';
import { readYamlFile, valueAt } from '../private/yaml';

/** Five characters from the alphabet of Kubernetes' random strings, which has no vowel and no 0, 1 or 3. */
const RANDOM_SUFFIX = /-[bcdfghjklmnpqrstvwxz2456789]{5}$/;

const MANIFEST = 'manifests/cluster-infrastructure-02-config.yml';
const METADATA = 'metadata.json';

/** Reads a cluster's infrastructure ID from the files that `openshift-install` writes. */
export class InfrastructureId {
  /**
   * Reads the ID from `manifests/cluster-infrastructure-02-config.yml`, from `metadata.json`, or from the saved output of
   * `oc get infrastructure cluster -o yaml`.
   *
   * @param file the file's path
   */
  public static fromFile(file: string): string {
    const [found] = readYamlFile(file).flatMap(({ value, line }) => {
      const id = valueAt(value, 'infraID') ?? valueAt(value, 'status', 'infrastructureName');
      return id === undefined ? [] : [{ id, line }];
    });
    if (!found) {
      throw new InputError(file, `It has neither infraID nor status.infrastructureName. Give the installer's ${MANIFEST} or ${METADATA}.`);
    }
    if (typeof found.id !== 'string' || !FORMATS.clusterName.pattern.test(found.id)) {
      throw new InputError(file, `The infrastructure ID is ${quote(found.id)}. Give the file as the installer wrote it.`, found.line);
    }
    return found.id;
  }

  /**
   * Reads the ID from the installer's directory, before or after the installation, which replaces the manifests with `metadata.json`.
   *
   * A directory without an ID is an error, because a deployment without the ID would delete a running cluster's identities.
   *
   * @param directory what `openshift-install` was given as `--dir`
   */
  public static fromInstallDirectory(directory: string): string {
    const files = [MANIFEST, METADATA].map((name) => path.join(directory, name)).filter((file) => fs.existsSync(file));
    const [id, other = id] = files.map(InfrastructureId.fromFile);
    if (id === undefined) {
      throw new InputError(directory, `It has neither ${MANIFEST} nor ${METADATA}. Run openshift-install create manifests there first, if the cluster is new. ` +
        'After destroy cluster, which deletes that file, give the old ID as text, or delete the stack with aws cloudformation delete-stack.');
    }
    if (other !== id) {
      throw new InputError(directory, `Its manifests are for ${id}, but its ${METADATA} is for ${other}. Use a new directory for each cluster.`);
    }
    return id;
  }

  private constructor() {}
}

/** Adds a warning if a literal ID looks like a plain cluster name, with which every tag condition would miss. */
export function warnOfPlainName(permissions: PermissionSet, infrastructureId: string | undefined): PermissionSet {
  if (infrastructureId === undefined || Token.isUnresolved(infrastructureId) || RANDOM_SUFFIX.test(infrastructureId)) {
    return permissions;
  }
  const message = `infrastructureId is ${quote(infrastructureId)}, which lacks the installer's random suffix, as in "prod-x7k2p". ` +
    `The cluster's name matches none of its tags, so AWS would refuse its calls. Take the ID from ${MANIFEST} or ${METADATA}.`;
  return { ...permissions, warnings: [...permissions.warnings, { id: 'infrastructureIdSuffix', message }] };
}
