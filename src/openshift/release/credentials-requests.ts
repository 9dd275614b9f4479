import * as fs from 'node:fs';
import * as path from 'node:path';
import { InputError } from '../../private/input-error';
import { isObject } from '../../private/json';
import { quote } from '../../private/prop-error';
import { readYamlFile, valueAt } from '../../private/yaml';
import { SecretRef } from '../secrets';

const EXTRACT = 'oc adm release extract --credentials-requests --cloud=aws';

export const STATEMENTS = 'spec.providerSpec.statementEntries';

/** A release's request for AWS credentials. */
export interface CredentialsRequest {
  readonly name: string;
  /** As `file:line`. */
  readonly place: string;
  readonly secret: SecretRef;
  readonly serviceAccountNames: readonly string[];
  /** What its statements allow, as written, so with any wildcards. */
  readonly actions: readonly string[];
  /** Set if only clusters with one of these feature sets get the request. */
  readonly onlyFeatureSets?: string;
  /** Set if only clusters with this feature gate get the request. The manifest does not say whether the gate is on by default. */
  readonly featureGate?: string;
  /** For what only some readers need. */
  readonly manifest: Manifest;
}

/** Reads the AWS requests in a folder. Like ccoctl, it looks in no subfolder, and passes over requests that the release deletes. */
export function readCredentialsRequests(directory: string): CredentialsRequest[] {
  const requests = manifestsIn(directory).flatMap(readRequestFile);
  if (requests.length === 0) {
    throw new InputError(directory, `It holds no CredentialsRequest for AWS. Give the folder that ${EXTRACT} wrote.`);
  }
  return requests;
}

/** Reads the AWS requests in one file, which may hold none. */
export function readRequestFile(file: string): CredentialsRequest[] {
  return readYamlFile(file).flatMap(({ value, line }) => {
    const items = valueAt(value, 'items');
    return (Array.isArray(items) ? items : [value]).flatMap((item) => new Manifest(item, file, line).toRequest() ?? []);
  });
}

function manifestsIn(directory: string): string[] {
  try {
    // Hidden files are an editor's or an archiver's, such as macOS's ._name.yaml.
    return fs.readdirSync(directory).filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name)).sort().map((name) => path.join(directory, name));
  } catch (error) {
    throw new InputError(directory, `This is not a folder that can be read (${(error as NodeJS.ErrnoException).code}). Give the one that ${EXTRACT} wrote.`);
  }
}

/** One document, whose faults name its file and the line where it starts. */
export class Manifest {
  constructor(private readonly value: unknown, private readonly file: string, private readonly line: number) {}

  public toRequest(): CredentialsRequest | undefined {
    if (this.text('kind') !== 'CredentialsRequest' || String(this.annotation('delete')) === 'true') {
      return undefined;
    }
    if (this.text('spec.providerSpec.kind') !== 'AWSProviderSpec') {
      return undefined;
    }
    const featureSets = String(this.annotation('feature-set') ?? 'Default');
    const accounts = 'spec.serviceAccountNames';
    return {
      name: this.text('metadata.name'),
      place: `${this.file}:${this.line}`,
      secret: { namespace: this.text('spec.secretRef.namespace'), name: this.text('spec.secretRef.name') },
      serviceAccountNames: this.texts(accounts, this.at(accounts) ?? []),
      actions: this.allowedActions(),
      onlyFeatureSets: /\bDefault\b/.test(featureSets) ? undefined : featureSets,
      featureGate: this.annotation('feature-gate')?.toString(),
      manifest: this,
    };
  }

  private allowedActions(): string[] {
    const entries = this.at(STATEMENTS);
    if (!Array.isArray(entries) || !entries.every(isObject)) {
      this.fail(STATEMENTS, entries, 'a list of statements');
    }
    return entries.flatMap(({ effect, action }, index) => {
      if (effect !== 'Allow' && effect !== 'Deny') {
        this.fail(`${STATEMENTS}[${index}].effect`, effect, 'Allow or Deny');
      }
      return effect === 'Allow' ? this.texts(`${STATEMENTS}[${index}].action`, action) : [];
    });
  }

  private annotation(name: string): unknown {
    return valueAt(this.value, 'metadata', 'annotations', `release.openshift.io/${name}`);
  }

  public at(field: string): unknown {
    return valueAt(this.value, ...field.split('.'));
  }

  private text(field: string): string {
    const value = this.at(field);
    return typeof value === 'string' && value !== '' ? value : this.fail(field, value, 'text');
  }

  private texts(field: string, value: unknown): string[] {
    const items = [value].flat();
    return items.every((item) => typeof item === 'string') ? items : this.fail(field, value, 'a list of text');
  }

  public fail(field: string, value: unknown, expected: string): never {
    const found = value === undefined ? 'is missing' : `is ${quote(value)}`;
    throw new InputError(this.file, `In the document that starts here, ${field} ${found}, and must be ${expected}. Correct it, or extract the release again.`, this.line);
  }
}
