import { Acknowledgement, Grant, Identity } from './identity';
import { Linker, reference } from './linker';
import { Component, readComponents } from './records';
import { isWithin, membersOf, Metadata, readStacks, Stack } from './stacks';
import { PolicyDocument, Statement } from '../policy/document';
import { Holder, holderDefinedBy } from './holders';
import { IDENTITY_TYPES, MANAGED_POLICY, policiesIn, Policy, POLICY_TYPES, ROLE, trustPoliciesIn, USER } from './policies';
import { append, Resource, Template } from '../template/template';

/**
 * The identities of a cloud assembly: first those that hold this library's permissions, then the others, each by path.
 * The templates say what is granted, and the constructs' records only why.
 */
export function readIdentities(folder: string): Identity[] {
  const stacks = readStacks(folder);
  const metadata = stacks.flatMap((stack) => (stack.parent ? [] : stack.metadata));
  const reader = new IdentityReader(new Linker(stacks), readComponents(metadata, folder), metadata);

  // A name means one identity only within an account, and stages may deploy the same names.
  const accounts = new Map<string, Stack[]>();
  stacks.forEach((stack) => append(accounts, `${stack.stage}:${stack.account}`, stack));
  return [...accounts.values()]
    .flatMap((group) => reader.read(group))
    .sort((a, b) => Number(b.components.length > 0) - Number(a.components.length > 0) || a.path.localeCompare(b.path, 'en'));
}

/** The word by which properties refer to a type, as in `Roles` and `RoleName`. */
function wordFor(type: string): string {
  return type.slice('AWS::IAM::'.length);
}

class IdentityReader {
  private readonly acknowledgements: Acknowledgement[];
  private readonly componentsByPolicy: Map<string, Component>;

  constructor(private readonly linker: Linker, components: readonly Component[], metadata: readonly Metadata[]) {
    this.componentsByPolicy = new Map(components.flatMap((component) => component.policies.map(({ path }) => [path, component])));
    this.acknowledgements = metadata.filter(({ type }) => type === 'aws:cdk:acknowledged-rules').flatMap(({ path, data }) => (
      membersOf(data).map(([id, reason]) => ({ rule: id.replace(/^annotation::/i, ''), reason: String(reason), path }))
    ));
  }

  public read(stacks: readonly Stack[]): Identity[] {
    const json = this.linker.template(stacks, (type) => type.startsWith('AWS::IAM::') || type === 'Custom::AWSCDKCfnJson');
    const template = new Template({ ...json, Resources: { ...json.Resources, ...standIns(new Template(json)) } });
    const holders = template.ofType(...IDENTITY_TYPES).map(holderDefinedBy);
    const withMembers = new Set(holders.flatMap((holder) => holder.groups));
    return holders.filter((holder) => !withMembers.has(holder)).map((holder) => this.identity(holder, stacks[0].account));
  }

  private identity(holder: Holder, account: string | undefined): Identity {
    const resource = holder.resource!;
    const origin = this.linker.originOf(resource.logicalId);
    const holders = [holder, ...holder.groups];
    const grants = [...new Set(holders.flatMap(({ policies }) => policies))].flatMap((policy) => this.grants(policy));
    const components = [...new Set(grants.flatMap(({ component }) => component ?? []))];
    const name = this.nameOf(resource);
    const kind = resource.type === ROLE ? 'role' : resource.type === USER ? 'user' : 'group';
    const ownPath = origin?.path ?? components[0]?.holder.path ?? `${kind}/${name}`;
    const [iamPath = '/'] = resource.properties.get('Path').texts;
    const [boundary] = resource.properties.get('PermissionsBoundary').texts;
    const boundaryPolicy = resource.template.named(MANAGED_POLICY, boundary);
    const parts = [origin, ...holder.groups.map((group) => group.resource && this.linker.originOf(group.resource.logicalId))]
      .flatMap((part) => part?.path ?? [])
      .concat([...new Set(grants.map(({ policy }) => policy))]);

    return {
      kind,
      path: components.length === 1 ? components[0].path : ownPath,
      arns: [reference(ownPath, 'Arn'), ...name === undefined ? [] : [this.linker.label(`arn:*:iam::${account ?? '*'}:${kind}${iamPath}${name}`)]],
      name,
      definedAs: origin && { stackName: origin.stack.name, logicalId: origin.logicalId },
      account,
      components,
      trust: origin ? trustPoliciesIn(resource).flatMap(({ document }) => this.statements(document)) : [],
      grants,
      outsidePolicies: [
        ...holders.flatMap(({ outsidePolicies }) => outsidePolicies.map((arn) => this.linker.label(arn))),
        ...holder.groups.filter((group) => !this.linker.originOf(group.resource!.logicalId)).map((group) => `group/${this.nameOf(group.resource!)}`),
      ],
      boundary: boundary === undefined ? undefined : {
        arn: this.linker.label(boundary),
        statements: boundaryPolicy ? this.statements(policiesIn(boundaryPolicy)[0].document) : [],
      },
      acknowledgements: this.acknowledgements.filter(({ path }) => (
        parts.some((part) => isWithin(`${part}/Resource`, path)) || components.some((component) => isWithin(path, component.path))
      )),
    };
  }

  private nameOf({ properties, type }: Resource): string | undefined {
    return properties.get(`${wordFor(type)}Name`).texts.map((name) => this.linker.label(name))[0];
  }

  private grants({ resource, document }: Policy): Grant[] {
    const { path: policy } = this.linker.originOf(resource.logicalId)!;
    const component = this.componentsByPolicy.get(policy);
    const unclaimed = [...component?.policies.find(({ path }) => path === policy)?.statements ?? []];
    return this.statements(document).map((statement) => {
      // An override may have added, removed or changed statements, and those must not borrow another's reason.
      const index = unclaimed.findIndex(({ actions }) => (
        statement.effect === 'Allow' && new Set(actions).size === statement.actions.length && actions.every((action) => statement.actions.includes(action))
      ));
      return index < 0 ? { ...statement, policy } : { ...statement, policy, component, rationale: unclaimed.splice(index, 1)[0] };
    });
  }

  /** What only a deployment can tell shows as a statement on a placeholder, so that it is never mistaken for nothing. */
  private statements({ statements, hasUnknownStatements }: PolicyDocument): Statement[] {
    const labelled: Statement[] = JSON.parse(JSON.stringify(statements), (_, value) => (typeof value === 'string' ? this.linker.label(value) : value));
    return hasUnknownStatements ? [...labelled, UNKNOWN_STATEMENT] : labelled;
  }
}

const UNKNOWN_STATEMENT: Statement = {
  effect: 'Allow',
  actions: ['<statements known only at deploy time>'],
  notActions: [],
  resources: [],
  notResources: [],
  principals: [],
  notPrincipals: [],
  conditions: [],
  hasUnknownConditions: false,
};

/** Resources for the identities that the template only refers to by name, so that they can be read like the others. */
function standIns(template: Template): object {
  const referrers = template.ofType(...POLICY_TYPES, USER, 'AWS::IAM::UserToGroupAddition');
  return Object.fromEntries(IDENTITY_TYPES.flatMap((type) => referrers
    .flatMap(({ properties }) => [`${wordFor(type)}s`, `${wordFor(type)}Name`].flatMap((property) => properties.get(property).texts))
    .filter((name) => !template.named(type, name))
    .map((name) => [`${type}/${name}`, { Type: type, Properties: { [`${wordFor(type)}Name`]: name } }])));
}
