import { AppModel, AppResource, LinkedStatement, Principal } from '../../../app-model/model';
import { isWithheld } from '../../../policy/bounds';
import { memoize } from '../../../private/memoize';
import { listOf } from '../../../private/words';
import { wholeStatement } from '../../finding-id';
import { holderPart } from '../../lookups';
import { Fault, Rule } from '../../rule';
import { administratorGrants } from '../administrators';
import { Holder, holderOf, holdersIn } from '../holders';
import { subjectOf } from '../permit-rule';
import { routesTo, trustsByName } from '../routes';

/** The app's administrators, each with the Allows that make it one. */
export const administratorsIn = memoize((app: AppModel): Map<Principal, LinkedStatement[]> => new Map(app.principals
  .map((principal) => [principal, administratorGrants(holderOf(app, principal))] as const)
  .filter(([, grants]) => grants.length > 0)));

export const administrator: Rule = {
  name: 'Administrator',
  summary: 'A role, user or group is an administrator.',
  explanation: 'It may give any identity any permission, or may change every resource of the main services, and no Deny or boundary surely stops it.',
  onlyWarns: true,
  check: (app) => [...administratorsIn(app)].map(([principal, grants]) => ({
    resource: placeOf(principal, grants[0]),
    // The ID changes with the trust policy, since a reviewer accepts an administrator for those who can use it.
    subject: { name: principal.kind, scope: [...grants, ...principal.trust?.statements ?? []].map(({ written }) => wholeStatement(written)) },
    parts: [holderPart(placeOf(principal, grants[0]), principal)],
    message: `The ${principal.kind} is an administrator, through ${listOf(grants.map(sourceOf))}. `
      + 'Grant only the actions that it needs, or give it a permissions boundary.',
  })),
};

export const administratorRoute: Rule = {
  name: 'AdministratorRoute',
  summary: 'The app gives a way to act as one of its administrators.',
  explanation: 'Whoever can get an administrator\'s credentials, or run code as one, is an administrator too.',
  onlyWarns: true,
  check: (app) => {
    const administrators = [...administratorsIn(app).keys()];
    const faults = administrators.flatMap(credentialsOf);
    // Whoever can join a group has its routes.
    const groups = app.principals.filter(({ members }) => members.length > 0).map((group) => holderOf(app, group));
    let outside = [...holdersIn(app), ...groups].filter(({ principal }) => !principal || !administratorsIn(app).has(principal));
    // Whoever has a route is the goal of the next round.
    for (let goals = administrators; goals.length > 0;) {
      const round = outside.map((holder) => ({ holder, found: goals.flatMap((goal) => routeFaults(holder, goal)) }));
      round.forEach(({ found }) => faults.push(...found));
      goals = round.flatMap(({ holder, found }) => (found.length > 0 && holder.principal ? [holder.principal] : []));
      outside = round.filter(({ found }) => found.length === 0).map(({ holder }) => holder);
    }
    return faults;
  },
};

function credentialsOf({ access, path }: Principal): Fault[] {
  return access.filter(({ kind }) => kind === 'access-key' || kind === 'password').map(({ kind, resource }) => ({
    resource: resource!,
    subject: { name: kind, scope: [] },
    message: `The administrator ${path} has ${kind === 'password' ? 'a console password' : 'an access key'}, which does not expire. `
      + 'Use a role, which has only short-lived credentials.',
  }));
}

function routeFaults(holder: Holder, goal: Principal): Fault[] {
  const { app, principal } = holder;
  const named = `${goal.path}, which ${administratorsIn(app).has(goal) ? 'is' : 'has a route to'} an administrator`;
  const byTrust = principal && !isWithheld({ statements: holder.statements }, 'sts:AssumeRole', goal.arn) ? trustsByName(app, goal, principal) : [];
  return [
    ...byTrust.map(({ written }) => ({
      resource: goal.resource!,
      statement: written,
      subject: { name: `trust,${shortName(principal!)}`, scope: wholeStatement(written) },
      message: `${principal!.path} may assume ${named}. Take it out of assumedBy, or narrow the role's permissions.`,
    })),
    ...routesTo(goal, holder).map(({ statement, action, door }) => ({
      resource: statement.policy.resource ?? placeOf(principal!, statement),
      statement: statement.written,
      subject: subjectOf(action, statement.written, shortName(goal)),
      parts: [holderPart(statement.policy.resource ?? placeOf(principal!, statement), principal)],
      message: `${action}${statement.policy.resource ? '' : ` in ${sourceOf(statement)}`} lets the principal ${door.effect} ${named}. `
        + 'Leave that resource out of the statement, or narrow the administrator\'s permissions.',
    })),
  ];
}

/** The principal's resource. An imported one has none, so the one that attaches the statement to it. */
function placeOf({ resource, attachments }: Principal, { policy }: LinkedStatement): AppResource {
  return resource ?? attachments.find((attachment) => attachment.policy === policy)!.by;
}

/** The same in every stage, so that one acknowledgement serves them all. */
function shortName({ resource, name, kind }: Principal): string {
  return resource?.logicalId ?? name ?? kind;
}

function sourceOf({ policy, actions }: LinkedStatement): string {
  return policy.resource ? `an Allow of ${listOf(actions, 'and', 2) || 'NotAction'}` : policy.path.replace(/.*\//, '');
}
