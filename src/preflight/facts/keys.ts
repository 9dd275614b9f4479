import { fieldsOf } from '../../policy/arns';
import { lastPartOf, Place } from '../place';

/** The aliases of KMS keys, and which keys AWS manages. A key is named by its ID or its ARN. */
export class Keys {
  private readonly targets = new Map<string, string>();
  private readonly managedByAws = new Map<string, boolean>();
  private readonly chosen = new Set<string>();
  private readonly listed = new Set<string>();

  /** Records an entry of `kms list-aliases`. An alias of AWS's that was never used has no key. */
  public addAlias(aliasArn: string, key: string | undefined): void {
    const { region, account, resource: alias } = fieldsOf(aliasArn);
    if (alias === 'alias/aws/ebs') {
      this.listed.add(`${region}:${account}`);
    }
    if (key !== undefined) {
      this.targets.set(`${region}:${account}:${alias}`, lastPartOf(key));
      this.setManager(key, isAwsAlias(alias));
    }
  }

  /** Records who manages a key, as `kms describe-key` says. */
  public setManager(key: string, isAws: boolean): void {
    this.managedByAws.set(lastPartOf(key), isAws);
  }

  /** Records that someone named a key for a volume or a bucket. Unless an inventory says otherwise, that is a customer key: AWS's is used unnamed. */
  public choose(key: string): void {
    this.chosen.add(lastPartOf(key));
  }

  /** The ID of the key behind `alias/NAME`. */
  public behind({ region, account }: Place, alias: string): string | undefined {
    return this.targets.get(`${region}:${account}:${alias}`);
  }

  /** Whether a key is AWS's own, if that is known. Its key policy then admits the whole account. */
  public isManagedByAws(keyArn: string): boolean | undefined {
    const { region, account } = fieldsOf(keyArn);
    const id = lastPartOf(keyArn);
    return this.managedByAws.get(id) ?? (this.chosen.has(id) || this.listed.has(`${region}:${account}`) ? false : undefined);
  }
}

/** Whether an alias, or its ARN, is that of a key that AWS manages. */
export function isAwsAlias(alias: string): boolean {
  return /(^|:)alias\/aws\//.test(alias);
}
