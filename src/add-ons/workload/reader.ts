import { Aws, Token } from 'aws-cdk-lib';
import { PermissionOptions } from './options';
import { Rationale } from '../../app-model/record';
import { Context } from '../../permissions/context';
import { Format } from '../../permissions/formats';
import { UNKNOWN } from '../../permissions/known-text';
import { Action, actionTableDate, findAction } from '../../policy/actions/action-table';
import { quote } from '../../private/prop-error';
import { replaceTokens, tokenMarkers } from '../../private/tokens';
import { requiredList } from '../common/lists';

const EXACT_ACTION: Format = { description: 'one action with no wildcard, such as ec2:DescribeInstances', pattern: /^[a-z0-9-]+:[a-z0-9-]+$/i, longest: 128 };
const ACTION: Format = { description: 'an action, such as s3:GetObject', pattern: /^(\*|[a-z0-9-]+:[a-z0-9*?-]+)$/i, longest: 128 };

/** A wildcard inside a deploy-time value would be hidden when the permission is judged. */
const DEPLOY_TIME_PART: Format = {
  description: 'a deploy-time value without a wildcard, and write any wildcard beside it as plain text',
  pattern: /^[^*?]+$/,
  longest: 256,
};

/** Reads the options of one permission, and names its place in the list in each error. */
export class PermissionReader {
  constructor(public readonly context: Context, private readonly prop: string) {}

  /** The name of one of the options, as errors show it. */
  public nameOf(option: string): string {
    return `${this.prop}.${option}`;
  }

  public fail(option: string, problem: string, fix: string): never {
    return this.context.inputs.fail(this.nameOf(option), problem, fix);
  }

  public rationale({ reason, risk }: PermissionOptions): Rationale {
    return {
      reason: this.sentence('reason', reason, 'Say why the controller needs this permission.'),
      risk: risk === undefined ? undefined : this.sentence('risk', risk, 'Say what it allows beyond that need, or leave it out.'),
    };
  }

  /** The distinct values of a list that must hold something. */
  public list<T>(option: string, items: readonly T[] | undefined, read: (itemProp: string, item: T) => string): string[] {
    return requiredList(this.context.inputs, this.nameOf(option), items, 'at least one item', read);
  }

  public texts(option: string, values: readonly string[] | undefined, format: Format): string[] {
    return this.list(option, values, (prop, value) => this.context.inputs.text(prop, value, format));
  }

  /** Text that may have wildcards of its own around its deploy-time values. */
  public pattern(prop: string, value: string, format: Format): string {
    const { env, inputs } = this.context;
    if (typeof value !== 'string' || !Token.isUnresolved(value)) {
      return inputs.text(prop, value, format);
    }
    const places = [env.partition, env.region, env.account, Aws.PARTITION, Aws.REGION, Aws.ACCOUNT_ID];
    tokenMarkers(value).filter((marker) => !places.includes(marker) && !inputs.longestValues.has(marker))
      .forEach((marker) => inputs.text(prop, marker, DEPLOY_TIME_PART));
    // A value at the start may supply all the structure that the format asks for.
    if (!value.startsWith(tokenMarkers(value)[0])) {
      inputs.text(prop, replaceTokens(value, () => UNKNOWN), format);
    }
    return value;
  }

  /** Actions or patterns, in AWS's letter case where they are known. */
  public actionPatterns(names: readonly string[]): string[] {
    return this.list('actions', names, (prop, name) => findAction(this.actionName(prop, name, ACTION))?.name ?? name);
  }

  /** Actions of which AWS's reference says enough to scope them. */
  public knownActions(names: readonly string[]): Action[] {
    const fix = 'Correct it. If AWS has added it since, grant it with Permission.statement().';
    return this.list('actions', names, (prop, name) => findAction(this.actionName(prop, name, EXACT_ACTION))?.name
      ?? this.context.inputs.fail(prop, `is ${quote(name)}, which is no IAM action as of ${actionTableDate()}`, fix)).map((name) => findAction(name)!);
  }

  private actionName(prop: string, name: string, format: Format): string {
    const { inputs } = this.context;
    return typeof name === 'string' && Token.isUnresolved(name)
      ? inputs.fail(prop, 'is known only at deploy time', `Give ${format.description}.`)
      : inputs.text(prop, name, format);
  }

  private sentence(option: string, text: string, fix: string): string {
    return typeof text === 'string' && text.trim() !== '' ? text.trim() : this.fail(option, text === undefined ? 'is missing' : `is ${quote(text)}`, fix);
  }
}
