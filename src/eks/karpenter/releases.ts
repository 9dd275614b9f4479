import { Token } from 'aws-cdk-lib';
import { KarpenterFeatures } from './options';
import { Inputs } from '../../permissions/inputs';
import { Warning } from '../../permissions/permission-set';
import { quote } from '../../private/prop-error';

const OLDEST_SUPPORTED = '0.20';
const NEWEST_KNOWN = '1.14';

const VERSION = /^v?(\d{1,4})\.(\d{1,3})(?:\.(\d{1,3})(?:[-+][\w.+-]+)?)?$/;

/** The Karpenter releases that one role serves: `version`, and during an upgrade all back to `upgradingFrom`. */
export class Releases {
  public readonly warnings: Warning[] = [];
  private readonly oldest: number;
  private readonly newest: number;

  constructor(inputs: Inputs, { version, upgradingFrom }: Pick<KarpenterFeatures, 'version' | 'upgradingFrom'>) {
    this.newest = read(inputs, 'version', version);
    this.oldest = upgradingFrom === undefined ? this.newest : read(inputs, 'upgradingFrom', upgradingFrom);
    if (this.oldest > this.newest) {
      inputs.fail('upgradingFrom', `is ${quote(upgradingFrom)}, which is newer than version ${quote(version)}`, 'Give the older release as upgradingFrom.');
    }
    if (this.newest > rank(`${NEWEST_KNOWN}.999`)) {
      this.warnings.push({
        id: 'karpenterVersionUnknown',
        message: `version ${version} is newer than Karpenter ${NEWEST_KNOWN}, the newest that this library knows, and gets that release's policy. ` +
          'Look for new permissions in Karpenter\'s upgrade guide, or upgrade this library.',
      });
    }
  }

  /** Whether any of them is `version` or later. */
  public from(version: string): boolean {
    return this.newest >= rank(version);
  }

  /** Whether any of them is earlier than `version`. */
  public before(version: string): boolean {
    return this.oldest < rank(version);
  }

  /** Whether the user named exactly this release. */
  public names(version: string): boolean {
    return [this.oldest, this.newest].includes(rank(version));
  }

  /** Whether any of them is `first` or later, and earlier than `end`. */
  public between(first: string, end: string): boolean {
    return this.from(first) && this.before(end);
  }
}

function read(inputs: Inputs, prop: string, version: string): number {
  if (Token.isUnresolved(version)) {
    inputs.fail(prop, 'is known only at deploy time', 'Give a literal such as "1.14.1": it decides what the policy holds.');
  }
  const value = typeof version === 'string' ? rank(version) : NaN;
  if (Number.isNaN(value)) {
    inputs.fail(prop, `is ${quote(version)}, which is not a Karpenter version`, 'Give one release as a string, such as "1.14.1".');
  }
  if (value < rank(OLDEST_SUPPORTED)) {
    inputs.fail(prop, `is ${quote(version)}, which is too old`, `Give Karpenter ${OLDEST_SUPPORTED} or later.`);
  }
  return value;
}

/** A number that orders versions, or NaN. A pre-release ranks with its release, whose calls it already makes. */
function rank(version: string): number {
  const [, major, minor, patch = 0] = VERSION.exec(version) ?? [];
  return Number(major) * 1e6 + Number(minor) * 1e3 + Number(patch);
}
