import { CODE_HOSTS } from './code-hosts';
import { allowsOf, Holder, homeOf } from './holders';
import { principalTarget, reaches, Target } from './targets';
import { AppModel, AppResource, LinkedStatement, Principal } from '../../app-model/model';
import { demands, isPresenceTest } from '../../policy/conditions';
import { appliesTo, Condition, PrincipalEntry, Statement } from '../../policy/document';
import { evaluate } from '../../policy/evaluate';
import { isAnyone } from '../../policy/principals';
import { ACCOUNT, REGION, UNKNOWN } from '../../policy/text';
import { memoize } from '../../private/memoize';
import { Stack } from '../../template/stack';

/** Calls on one resource, any of which lets the caller act as a principal. */
export interface Door {
  readonly actions: string[];
  readonly target: Target;
  /** The condition keys that such a call is known to have. */
  readonly context?: Record<string, string>;
  /** Continues "lets the principal". */
  readonly effect: string;
}

/** An Allow that opens a door. */
export interface Route {
  readonly statement: LinkedStatement;
  readonly action: string;
  readonly door: Door;
}

/** The Allows with which a holder can come to act as a principal. Being named in a role's trust policy needs none. */
export function routesTo(principal: Principal, holder: Holder): Route[] {
  const isNear = shareAccount(holder.stack, principal.stack);
  const doors = [...isNear ? doorsIn(holder.app)(principal) : [], ...trustsAccountOf(holder, principal, isNear) ? [assuming(principal)] : []];
  return allowsOf(holder).flatMap((statement) => doors
    .flatMap((door) => door.actions.filter((action) => opens(statement, action, door, holder)).map((action) => ({ statement, action, door })))
    .slice(0, 1));
}

/** The Allows of a role's trust policy that name a principal: by its ARN, by that of a session, or in a condition beside `*`. */
export function trustsByName(app: AppModel, role: Principal, trusted: Principal): LinkedStatement[] {
  const names = (entry: PrincipalEntry, allow: Statement): boolean => (isAnyone(entry)
    ? callerTests(allow).length > 0
    : app.principalsNamed(withoutSession(entry.id), role.stack).includes(trusted));
  return assumableThrough(role).filter((allow) => allow.principals.some((entry) => names(entry, allow)) && passesCallerTests(app, allow, trusted));
}

function callerTests(allow: Statement): Condition[] {
  return demands(allow).filter((test) => /^aws:PrincipalArn$/i.test(test.key) && !isPresenceTest(test));
}

function passesCallerTests(app: AppModel, allow: Statement, caller: Principal): boolean {
  return callerTests(allow).every(({ values }) => values.some((value) => reaches(app, value, principalTarget(caller))));
}

function withoutSession(arn: string): string {
  return arn.replace(/:sts::(.*):assumed-role\/(.*)\/[^/]*$/, ':iam::$1:role/$2');
}

function assumableThrough({ trust }: Principal, action = 'sts:AssumeRole'): LinkedStatement[] {
  return trust?.statements.filter((statement) => statement.effect === 'Allow' && appliesTo(statement, action)) ?? [];
}

const doorsIn = memoize((app: AppModel) => memoize((principal: Principal) => doorsOf(app, principal)));

function doorsOf(app: AppModel, principal: Principal): Door[] {
  const target = principalTarget(principal);
  switch (principal.kind) {
    case 'user':
      return [{ target, actions: ['iam:CreateAccessKey', 'iam:CreateLoginProfile', 'iam:UpdateLoginProfile'], effect: 'get credentials for' }];
    case 'group':
      return [{ target, actions: ['iam:AddUserToGroup'], effect: 'add users to' }];
    default:
      return [
        { target, actions: ['iam:UpdateAssumeRolePolicy'], effect: 'change who may assume' },
        ...trustedServices(principal).map((service) => (
          { target, actions: ['iam:PassRole'], context: { 'iam:PassedToService': service }, effect: 'start new code as' }
        )),
        ...samlProviders(principal).map((arn) => ({ target: { arns: [arn] }, actions: ['iam:UpdateSAMLProvider'], effect: 'choose who may sign in as' })),
        ...principal.access.flatMap((use) => (use.kind === 'role-use' ? codeDoors(app, use.resource) : [])),
      ];
  }
}

function assuming(role: Principal): Door {
  return { target: principalTarget(role), actions: ['sts:AssumeRole'], effect: 'assume' };
}

function trustedServices(role: Principal): string[] {
  return role.trust ? idsOf('Service', assumableThrough(role)) : [UNKNOWN];
}

function samlProviders(role: Principal): string[] {
  return idsOf('Federated', assumableThrough(role, 'sts:AssumeRoleWithSAML'));
}

function idsOf(wanted: string, statements: Statement[]): string[] {
  return statements.flatMap(({ principals }) => principals.filter(({ type }) => type === wanted).map(({ id }) => id));
}

/** Stacks with no account are taken to share one if they are in the same stage. */
function shareAccount(first: Stack, second: Stack): boolean {
  return first.account && second.account ? first.account === second.account : first.stage === second.stage;
}

/** Whether a role leaves it to the holder's own policies. An imported one is taken to do so in its own account. */
function trustsAccountOf({ app, home, principal }: Holder, role: Principal, isNear: boolean): boolean {
  const accounts = [...home.account === ACCOUNT ? [] : [home.account], ...isNear ? [homeOf(role.stack).account] : []];
  const isRoot = ({ id }: PrincipalEntry): boolean => accounts.some((account) => id === account || id.endsWith(`::${account}:root`));
  const admits = (allow: Statement): boolean => allow.principals.some((entry) => isAnyone(entry) || isRoot(entry))
    && (!principal || principal.kind === 'group' || passesCallerTests(app, allow, principal));
  return role.kind === 'role' && (role.trust ? assumableThrough(role).some(admits) : isNear);
}

function codeDoors(app: AppModel, resource: AppResource): Door[] {
  const { partition, account, region = REGION } = { ...resource.stack, ...homeOf(resource.stack) };
  return (CODE_HOSTS[resource.type] ?? []).flatMap(({ service, names, actions }) => names(resource, app).map((name) => ({
    target: { resource, arns: [`arn:${partition}:${service}:${region}:${account}:${name}`] },
    actions,
    effect: `run its own code in ${resource.path}, as`,
  })));
}

/** Whether an Allow may let its holder make a call on a target, in spite of its conditions, the Denies and the boundary. */
export function opens(allow: Statement, action: string, { target, context }: Pick<Door, 'target' | 'context'>, holder: Holder): boolean {
  const names = (entries: string[]): boolean => entries.some((entry) => reaches(holder.app, entry, target));
  if (!appliesTo(allow, action) || (allow.notResources.length > 0 ? names(allow.notResources) : !names(allow.resources))) {
    return false;
  }
  const statements = [{ ...allow, resources: ['*'], notResources: [] }, ...holder.statements.filter(({ effect }) => effect === 'Deny')];
  const tags = tagsOf(target.resource, action);
  return target.arns.every((resource) => ['allow', 'unknown'].includes(evaluate(
    { statements, boundary: holder.boundary },
    { action, resource, context: { ...tags, ...context }, absentKeys: tags && ['*:ResourceTag/*'] },
  ).verdict));
}

/** A resource's tags as condition keys, where the template lists them for the very resource that a call names. */
function tagsOf(resource: AppResource | undefined, action: string): Record<string, string> | undefined {
  const tags = resource?.written.properties.get('Tags').items;
  if (!tags || !/::(Role|User|Instance|Project|StateMachine|NotebookInstance)$|Lambda::Function$/.test(resource!.type) || tags.some((tag) => !tag.get('Key').literal)) {
    return undefined;
  }
  return Object.fromEntries(tags.flatMap((tag) => ['aws', action.split(':')[0]].map((prefix) => (
    [`${prefix}:ResourceTag/${tag.get('Key').literal}`, tag.get('Value').literal ?? UNKNOWN]
  ))));
}
