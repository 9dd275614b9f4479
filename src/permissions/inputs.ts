import { Annotations, Stack, Token, TokenComparison } from 'aws-cdk-lib';
import type { ISecurityGroupRef, ISubnetRef, IVPCRef } from 'aws-cdk-lib/aws-ec2';
import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import type { ITargetGroupRef } from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { CfnRole, IInstanceProfileRef, IManagedPolicy, IRoleRef } from 'aws-cdk-lib/aws-iam';
import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import { Construct, IConstruct } from 'constructs';
import { Format, FORMATS, LONGEST_IAM_PATH, PLAIN_TEXT } from './formats';
import { isPlausible, knownText, UNKNOWN } from './known-text';
import { foreignPlace, Place, placeOfArn, placeOfResource, PlacePart } from './place';
import { possibleTexts, WILDCARD_OR_VARIABLE } from './possible-texts';
import { PropError, quote } from '../private/prop-error';
import { replaceTokens, tokenMarkers } from '../private/tokens';

/** How the answer to a context lookup starts on the first synthesis, which must pass for the CLI to make the lookup. */
const PENDING_LOOKUP = 'dummy-value-for-';

/** Turns one construct's props into text that is safe inside an ARN or a condition, or fails and names the prop. */
export class Inputs {
  /** How long each deploy-time value seen so far can turn out to be, by its token marker. */
  public readonly longestValues = new Map<string, number>();

  /** The texts read so far, by the name of their prop without any index. */
  public readonly valuesByProp = new Map<string, string[]>();

  constructor(private readonly scope: IConstruct) {}

  public fail(prop: string, problem: string, fix: string): never {
    throw new PropError(this.scope, prop, problem, fix);
  }

  /** For input that is almost surely a mistake, but that CloudFormation may accept. Users acknowledge the warning by its ID. */
  public warn(id: string, prop: string, problem: string, fix: string): void {
    Annotations.of(this.scope).addWarningV2(`cdk-k8s-least-privilege:${id}`, `${prop} ${problem}. ${fix}`);
  }

  public warnIfForeign(prop: string, place: Place | undefined, parts: readonly PlacePart[]): void {
    const difference = foreignPlace(place ?? {}, Stack.of(this.scope), parts);
    if (difference) {
      this.warn('foreignResource', prop, `is in ${difference}`, 'The controller would get AccessDenied. Correct the prop or the stack\'s `env`.');
    }
  }

  /** For callers without a type checker. */
  public required<T>(prop: string, value: T | undefined, what: string): T {
    return value ?? this.fail(prop, 'is missing', `Give ${what}.`);
  }

  public text(prop: string, value: string | undefined, format: Format): string {
    const markers = typeof value === 'string' ? tokenMarkers(value) : [];
    const text = value === undefined || markers.length === 0 ? this.literal(prop, value, format) : this.deployTime(prop, value, format);
    markers.forEach((marker) => this.longestValues.set(marker, format.longest));
    const name = prop.replace(/[[. ].*/, '');
    this.valuesByProp.set(name, [...this.valuesByProp.get(name) ?? [], text]);
    return text;
  }

  /** The ID, name or ARN of a resource. Where that text does not say where the resource is, its `env` does. */
  public resource(prop: string, resource: { readonly env?: Place }, value: string | undefined, format: Format): string {
    const text = this.text(prop, value, format);
    this.warnIfForeign(prop, placeOfResource(resource, text), format.local ?? []);
    return text;
  }

  public optionalText(prop: string, value: string | undefined, format: Format): string | undefined {
    return value === undefined ? undefined : this.text(prop, value, format);
  }

  /** The distinct values of a list, which may be absent or empty. */
  public list<T>(prop: string, items: readonly T[] | undefined, read: (itemProp: string, item: T) => string): string[] {
    if (items === undefined) {
      return [];
    }
    if (!Array.isArray(items)) {
      this.fail(prop, `is ${quote(items)}, which is not a list`, 'Give a list.');
    }
    if (Token.isUnresolved(items)) {
      this.fail(prop, 'is a list known only at deploy time', 'Give a list of fixed length; its items may be deploy-time values.');
    }
    return [...new Set(items.map((item, index) => read(`${prop}[${index}]`, item)))];
  }

  public texts(prop: string, values: readonly string[] | undefined, format: Format): string[] {
    return this.list(prop, values, (itemProp, value) => this.text(itemProp, value, format));
  }

  /** Refuses an empty list, for a prop where "none" would either break the component or be read as "all". */
  public notEmpty<T>(prop: string, items: readonly T[] | undefined, fix: string): readonly T[] | undefined {
    return items?.length === 0 ? this.fail(prop, 'is empty', fix) : items;
  }

  /** For callers without a type checker, who give one of this library's `…Role` constructs where its `role` belongs. */
  public refuseRoleHolder(prop: string, value: unknown): void {
    if (Construct.isConstruct(value) && 'role' in value && !('roleRef' in value) && !('policyFragment' in value)) {
      this.fail(prop, `is the construct ${value.node.path}, which holds a role but is not one`, 'Give its `role`.');
    }
  }

  /** A role of any account, unless `local` says otherwise. */
  public roleArn(prop: string, role: IRoleRef, local: readonly PlacePart[] = []): string {
    this.refuseRoleHolder(prop, role);
    const arn = role?.roleRef?.roleArn;
    // A role of this app has a known path, so its ARN is far shorter than the longest legal one.
    const resource = role?.node?.defaultChild ?? role;
    const path = CfnRole.isCfnRole(resource) ? resource.path ?? '/' : undefined;
    const saved = path === undefined || Token.isUnresolved(path) ? 0 : LONGEST_IAM_PATH - path.length;
    return this.resource(prop, role, arn, { ...FORMATS.roleArn, local, longest: FORMATS.roleArn.longest - saved });
  }

  public nodeRoleArns(roles: readonly IRoleRef[]): string[] {
    const fix = 'List the role of every node that the controller launches.';
    const given = this.notEmpty('nodeRoles', this.required('nodeRoles', roles, 'the roles of the nodes'), fix);
    return this.passedRoleArns('nodeRoles', given);
  }

  /** Roles for `iam:PassRole`, which works only within an account. */
  public passedRoleArns(prop: string, roles: readonly IRoleRef[] | undefined): string[] {
    return this.list(prop, roles, (itemProp, role) => this.roleArn(itemProp, role, ['account']));
  }

  /** @param regions where the data is that the key encrypts, if not in the stack's region. `undefined` stands for any region. */
  public keyArn(prop: string, key: IKeyRef, regions?: readonly (string | undefined)[]): string {
    const alias = (key as { readonly aliasName?: string } | undefined)?.aliasName ?? key?.keyRef?.keyArn.match(/:(alias\/.*)$/)?.[1];
    if (alias !== undefined) {
      const name = quote(replaceTokens(alias, () => UNKNOWN));
      this.fail(prop, `is the alias ${name}, which matches no key in an IAM policy`, 'Give the key itself, for example from Key.fromKeyArn().');
    }
    const arn = this.resource(prop, key, key?.keyRef?.keyArn, regions ? { ...FORMATS.keyArn, local: [] } : FORMATS.keyArn);
    const { region } = placeOfResource(key, arn);
    if (region && regions?.every((other) => other !== undefined && Token.compareStrings(region, other) === TokenComparison.DIFFERENT)) {
      const problem = `is in region ${region}, but what it encrypts is in ${[...new Set(regions)].join(' or ')}`;
      this.warn('foreignResource', prop, problem, 'A service uses only keys of its own region, so give the key that it has there.');
    }
    return arn;
  }

  public keyArns(prop: string, keys: readonly IKeyRef[] | undefined): string[] {
    return this.list(prop, keys, (itemProp, key) => this.keyArn(itemProp, key));
  }

  /** The name of an EKS cluster. An association, an access entry or an add-on can be made only in the cluster's region and account. */
  public eksClusterName(prop: string, cluster: IClusterRef): string {
    return this.resource(prop, cluster, cluster?.clusterRef?.clusterName, { ...FORMATS.clusterName, local: ['region', 'account'] });
  }

  public vpcId(vpc: IVPCRef | undefined): string | undefined {
    return vpc === undefined ? undefined : this.resource('vpc', vpc, vpc?.vpcRef?.vpcId, FORMATS.vpcId);
  }

  public subnetIds(subnets: readonly ISubnetRef[] | undefined): string[] {
    const given = this.notEmpty('subnets', subnets, 'List at least one subnet, or leave it out.');
    return this.list('subnets', given, (prop, subnet) => this.resource(prop, subnet, subnet?.subnetRef?.subnetId, FORMATS.subnetId));
  }

  public securityGroupIds(groups: readonly ISecurityGroupRef[] | undefined): string[] {
    return this.list('securityGroups', groups, (prop, group) =>
      this.resource(prop, group, group?.securityGroupRef?.securityGroupId, FORMATS.securityGroupId));
  }

  public targetGroupArns(groups: readonly ITargetGroupRef[] | undefined): string[] {
    return this.list('targetGroups', groups, (prop, group) => this.resource(prop, group, group?.targetGroupRef?.targetGroupArn, FORMATS.targetGroupArn));
  }

  public instanceProfileArns(profiles: readonly IInstanceProfileRef[] | undefined): string[] {
    return this.list('instanceProfiles', profiles, (prop, profile) =>
      this.resource(prop, profile, profile?.instanceProfileRef?.instanceProfileArn, FORMATS.instanceProfileArn));
  }

  /** The CDK drops anything but a policy without a word, which would leave the principal with no boundary. */
  public permissionsBoundary(policy: IManagedPolicy | undefined): IManagedPolicy | undefined {
    if (policy !== undefined && policy?.managedPolicyArn === undefined) {
      this.fail('permissionsBoundary', `is ${quote(policy)}`, 'Give a managed policy, for example from ManagedPolicy.fromManagedPolicyArn().');
    }
    const place = placeOfArn(replaceTokens(policy?.managedPolicyArn ?? '', () => UNKNOWN));
    this.warnIfForeign('permissionsBoundary', place, place.account === 'aws' ? [] : ['account']);
    return policy;
  }

  /** A switch. Anything but a boolean is refused, because the text "false" would turn it on. */
  public flag(prop: string, value: boolean | undefined, byDefault: boolean = false): boolean {
    if (value !== undefined && typeof value !== 'boolean') {
      this.fail(prop, `is ${quote(value)}, which is not a boolean`, 'Give true or false.');
    }
    return value ?? byDefault;
  }

  private literal(prop: string, value: unknown, format: Format): string {
    if (!isValid(value, format)) {
      this.reject(prop, value, format);
    }
    this.warnIfForeign(prop, placeOfArn(value), format.local ?? []);
    return value;
  }

  private deployTime(prop: string, value: string, format: Format): string {
    const known = replaceTokens(value, () => UNKNOWN);
    if (!isPlausible(known)) {
      this.reject(prop, known, format);
    }
    this.scope.node.addValidation({ validate: () => this.checkResolved(prop, value, format) });
    return value;
  }

  private reject(prop: string, value: unknown, format: Format): never {
    this.fail(prop, value === undefined ? 'is missing or of the wrong type' : `is ${quote(value)}`, `Give ${format.description}.`);
  }

  /** A lazy value, `Fn.join()` and `Fn.sub()` show their text only during synthesis, and it must then meet the same rule. */
  private checkResolved(prop: string, value: string, format: Format): string[] {
    const stack = Stack.of(this.scope);
    const resolved: unknown = stack.resolve(value);
    const known = resolved === undefined ? undefined : knownText(resolved);
    if (known === undefined || !(known.includes(UNKNOWN) ? isPlausible(known) : isValid(known, format))) {
      return [`${prop} is ${quote(known)}. Give ${format.description}.`];
    }
    const texts = possibleTexts(stack, resolved);
    const parts = format.local ?? [];
    // A condition or a mapping may choose the one that fits the stack.
    if (texts.every((text) => foreignPlace(placeOfArn(text), stack, parts))) {
      this.warnIfForeign(prop, placeOfArn(texts[0] ?? known), parts);
    }
    const wildcard = texts.find((text) => WILDCARD_OR_VARIABLE.test(text));
    if (wildcard !== undefined) {
      this.warn('hiddenWildcard', prop, `can turn out to be ${quote(wildcard)}, which would widen the policy`, `Give ${format.description}.`);
    }
    return [];
  }
}

function isValid(value: unknown, format: Format): value is string {
  if (typeof value !== 'string') {
    return false;
  }
  return value.startsWith(PENDING_LOOKUP) ? PLAIN_TEXT.test(value) : value.length <= format.longest && format.pattern.test(value);
}
