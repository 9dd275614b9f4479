import { ClusterNames } from './clusters';
import { Link } from './content';
import { stageOf } from './plain';
import { AppModel, Pod, Principal } from '../../app-model/model';
import { podsAdmittedBy } from '../../app-model/pods';
import { matchesResource } from '../../policy/arns';
import { appliesTo, Statement } from '../../policy/document';
import { hasWildcard } from '../../policy/patterns';
import { groupBy } from '../../private/maps';
import { unique } from '../../private/words';
import { Stack } from '../../template/stack';
import { nearest } from '../../template/stack-index';

/** Finds who can assume and pass which role. It takes each Allow by itself. */
export class LinkFinder {
  /** The service accounts, and those with their cluster's name, that stand for pods in more than one place. */
  private readonly ambiguous = new Set<string>();
  private readonly namedRoles: Principal[];
  private readonly matchesByPattern = new Map<string, Principal[]>();

  constructor(private readonly app: AppModel, private readonly clusters: ClusterNames) {
    this.namedRoles = app.principals.filter(({ kind, name }) => kind === 'role' && name !== undefined);
    const names = app.principals.flatMap(({ pods, stack }) => pods.map((pod) => this.namesOf(pod, stack)));
    for (const level of [0, 1]) {
      groupBy(names, (each) => each[level]).filter((group) => unique(group.map((each) => each[2])).length > 1)
        .forEach(([each]) => this.ambiguous.add(each[level]));
    }
  }

  public linksOf(principals: readonly Principal[]): Link[] {
    const links = principals.flatMap((principal) => [
      ...this.callersOf(principal).map((from): Link => ({ from, verb: 'assume', to: principal.path })),
      ...this.reachedBy(principal, 'sts:AssumeRole').map((to): Link => ({ from: principal.path, verb: 'assume', to })),
      ...this.reachedBy(principal, 'iam:PassRole').map((to): Link => ({ from: principal.path, verb: 'pass', to })),
    ]);
    return groupBy(links, (link) => JSON.stringify(link)).map(([link]) => link);
  }

  private callersOf({ trust, pods, stack }: Principal): string[] {
    const others = allows(trust?.statements ?? []).filter((statement) => podsAdmittedBy(statement).length === 0)
      .flatMap(({ principals, notPrincipals, conditions }) => {
        const anyone = conditions.length + notPrincipals.length > 0 ? 'anyone who meets the conditions' : 'anyone';
        return notPrincipals.length > 0 ? anyone : principals.flatMap(({ id }) => (id === '*' ? anyone : this.named(id, stack)));
      });
    return [...pods.map((pod) => this.namesOf(pod, stack).find((name) => !this.ambiguous.has(name))!), ...others];
  }

  private reachedBy({ statements, stack }: Principal, action: string): string[] {
    return allows(statements).filter((statement) => appliesTo(statement, action)).flatMap(({ resources, notResources }) => (
      notResources.length > 0
        ? `any role but ${notResources.join(', ')}`
        : resources.flatMap((resource) => (resource === '*' ? 'any role' : this.named(resource, stack)))
    ));
  }

  /** Names for some pods, from the shortest to one that no other cluster's pods share. */
  private namesOf(pod: Pod, stack: Stack): string[] {
    const account = `pods of ${pod.namespace}/${pod.serviceAccount}`;
    const inCluster = `${account} in ${this.clusters.ofPod(pod)}`;
    return [account, inCluster, `${inCluster} (${Object.values(stageOf(stack)).filter(Boolean).join(', ')})`];
  }

  /** The identities that an ARN names. A pattern stands for itself as well, since it may match roles outside the assembly. */
  private named(arn: string, from: Stack): string[] {
    if (!hasWildcard(arn)) {
      const found = this.app.principalsNamed(arn, from);
      return found.length > 0 ? found.map(({ path }) => path) : [arn];
    }
    if (!this.matchesByPattern.has(arn)) {
      const start = /:role\/([\w+=,.@/-]*)/.exec(arn)?.[1] ?? '';
      this.matchesByPattern.set(arn, this.namedRoles.filter((role) => role.arn.includes(start) && matchesResource(arn, role.arn) === true));
    }
    // Stages with no account have equal ARNs, and may well be deployed apart.
    const inReach = this.matchesByPattern.get(arn)!.filter((role) => role.stack.account !== undefined || nearest(from, [role]).length > 0);
    return [...inReach.map(({ path }) => path), arn];
  }
}

function allows(statements: readonly Statement[]): Statement[] {
  return statements.filter(({ effect }) => effect === 'Allow');
}
