import {
  Annotations, CfnResource, DefaultTokenResolver, IResolvable, IResolveContext, Reference, Stack, StringConcat, Token, Tokenization,
} from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { Conditions } from '../permissions/conditions';
import { isObject, member } from '../private/json';
import { replaceTokens } from '../private/tokens';
import { functionOf } from '../template/intrinsics';

/** The properties of the L1 constructs that hold the documents. */
const L1_PROPERTIES = { PolicyDocument: 'policyDocument', AssumeRolePolicyDocument: 'assumeRolePolicyDocument' };

const CUSTOMIZE_ROLES = '@aws-cdk/iam:customizeRoles';

/**
 * Lets one policy document have deploy-time values in its condition keys, with no custom resource.
 *
 * CloudFormation has no functions in object keys, but takes a whole document as a JSON string. The document keeps a stand-in for
 * each such key, so that it stays readable to the CDK and to cdk-nag's own packs, and an override writes the string over it.
 */
export class DeployTimeKeys {
  private readonly labels = new Map<string, string>();
  private readonly keysByStandIn = new Map<string, string>();

  constructor(private readonly scope: IConstruct) {}

  /** The same conditions, with stand-ins for the keys that hold a deploy-time value. */
  public mask(conditions: Conditions): Conditions {
    return Object.fromEntries(Object.entries(conditions).map(([operator, tests]) => [
      operator,
      Object.fromEntries(Object.entries(tests).map(([key, value]) => [Token.isUnresolved(key) ? this.standIn(key) : key, value])),
    ]));
  }

  /** If anything was masked, writes the document into the template as a string, with all that Aspects and overrides do to it. */
  public unmask(owner: IConstruct, property: keyof typeof L1_PROPERTIES): void {
    const resource = owner.node.defaultChild;
    // With `Role.customizeRoles()` there may be no resource.
    if (this.keysByStandIn.size === 0 || !CfnResource.isCfnResource(resource)) {
      return;
    }
    // A later override below the property becomes a member of this object, so it has none of its own.
    const override: IResolvable = Object.create({
      creationStack: [],
      resolve: (context: IResolveContext): string => {
        const document = Reflect.get(resource, L1_PROPERTIES[property]);
        const changes = context.resolve({ ...override }, { removeEmpty: false });
        const changed = Object.keys(changes).length === 0 ? document : withTokens(merged(context.resolve(document), changes));
        return this.restore(context.resolve(Stack.of(owner).toJsonString(changed)));
      },
    });
    // As the property's own value, a string would lose its references to other stacks.
    resource.addPropertyOverride(property, override);
    Annotations.of(owner).addInfoV2(
      'cdk-k8s-least-privilege:stringDocument',
      `${property} is written as a JSON string, because a condition key holds a deploy-time value. ` +
      'cdk diff and deploy approval do not list its grants. A literal cluster name or provider ARN avoids that.',
    );
  }

  private standIn(key: string): string {
    const standIn = replaceTokens(key, (marker) => {
      if (!this.labels.has(marker)) {
        // Only the report of `Role.customizeRoles()` shows a stand-in to people.
        const label = this.scope.node.tryGetContext(CUSTOMIZE_ROLES) ? reportLabel(this.scope, marker) : `DEPLOY-TIME-VALUE-${this.labels.size}-END`;
        this.labels.set(marker, label);
      }
      return this.labels.get(marker)!;
    });
    this.keysByStandIn.set(standIn, key);
    return standIn;
  }

  /** Takes JSON text, or the `Fn::Join` that makes it, and gives one string with the real keys in it. */
  private restore(json: string | { readonly 'Fn::Join': [string, unknown[]] }): string {
    const reveal = (text: string): string => [...this.keysByStandIn].reduce((revealed, [standIn, key]) => (
      revealed.replaceAll(`${JSON.stringify(standIn)}:`, () => `${JSON.stringify(key)}:`)
    ), text);
    const parts = typeof json === 'string' ? [json] : json['Fn::Join'][1];
    return parts.map((part) => (typeof part === 'string' ? reveal(part) : Token.asString(part))).join('');
  }
}

/** A deploy-time value as that report shows others: `(Stack/Name.Ref)`. */
function reportLabel(scope: IConstruct, marker: string): string {
  const references = new Set<string>();
  const resolver = new class extends DefaultTokenResolver {
    public override resolveToken(...[token, ...rest]: Parameters<DefaultTokenResolver['resolveToken']>): unknown {
      if (!Reference.isReference(token)) {
        return super.resolveToken(token, ...rest);
      }
      const name = `${token.target.node.path}.${token.displayName}`;
      references.add(name);
      return `(${name})`;
    }
  }(new StringConcat());
  const resolved: unknown = Tokenization.resolve(marker, { scope, resolver, preparing: true });
  const sources = [...references].join(' and ') || JSON.stringify(resolved);
  return typeof resolved === 'string' ? resolved : `(${member(resolved, 'Ref') ?? `derived from ${sources}`})`;
}

/** Applies overrides as the CDK does: objects merge, a position reaches into a list, `undefined` deletes, and all else replaces. */
function merged(target: unknown, changes: unknown): unknown {
  if (!isObject(changes) || functionOf(changes) !== undefined) {
    return changes;
  }
  const copy = Array.isArray(target) ? [...target] : isObject(target) && functionOf(target) === undefined ? { ...target } : {};
  for (const [key, change] of Object.entries(changes)) {
    Reflect.set(copy, key, merged(Reflect.get(copy, key), change));
  }
  return Object.values(copy).some((item) => item !== undefined) ? copy : undefined;
}

/** Turns intrinsic functions into tokens, which JSON text joins in and does not quote. */
function withTokens(value: unknown): unknown {
  if (Array.isArray(value)) {
    return value.filter((item) => item !== undefined).map(withTokens);
  }
  if (!isObject(value)) {
    return value;
  }
  return functionOf(value) ? Token.asString(value) : Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withTokens(item)]));
}
