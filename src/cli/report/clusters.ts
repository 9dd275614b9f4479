import { ClusterReport } from './content';
import { stageOf } from './plain';
import { Access } from '../../app-model/access';
import { AppModel, Pod, Principal } from '../../app-model/model';
import { groupBy } from '../../private/maps';
import { unique } from '../../private/words';

/** Names the cluster that pods run in. An issuer is called by its cluster's name where the app defines both. */
export class ClusterNames {
  private readonly byProvider = new Map<string, string>();

  constructor(app: AppModel) {
    for (const { arn, issuer, stack } of app.access.filter((entry) => entry.kind === 'identity-provider')) {
      const cluster = app.resourcesNamed(issuer, stack).find(({ type }) => /^(AWS::EKS::|Custom::AWSCDK-EKS-)Cluster$/.test(type));
      this.byProvider.set(`<part of ${arn.slice(1)}`, cluster?.reference()[0] ?? issuer.replace(/^https:\/\//, ''));
    }
  }

  public ofPod({ cluster = 'any cluster' }: Pod): string {
    return this.byProvider.get(cluster) ?? cluster;
  }

  /** The clusters that a role's pods run in, or that it joins as a node. */
  public of({ pods, access }: Principal): string[] {
    const joined = access.filter((entry) => entry.kind === 'cluster-access')
      .filter(({ type, groups }) => type !== 'STANDARD' || groups.includes('system:nodes'));
    return unique([...pods.map((pod) => this.ofPod(pod)), ...joined.map(({ cluster }) => cluster)]);
  }
}

/** Who gets power inside each cluster. Clusters of one name in two stages, accounts or regions are two. */
export function clusterReports(access: readonly Access[]): ClusterReport[] {
  const inClusters = access.filter((entry) => entry.kind === 'cluster-access' || entry.kind === 'rbac-binding');
  return groupBy(inClusters, ({ stack, cluster }) => JSON.stringify([stageOf(stack), cluster])).map((entries) => {
    const bindings = entries.filter((entry) => entry.kind === 'rbac-binding');
    const ways = entries.filter((entry) => entry.kind === 'cluster-access');
    const risks = bindings.flatMap((binding) => binding.risks.map(({ namespace: _, ...risk }) => ({ path: binding.path, ...risk })));
    return {
      name: entries[0].cluster ?? null,
      ...stageOf(entries[0].stack),
      access: ways.map(({ path, via, principal, principalArn, type, groups, policies, onlyIf }) => ({
        path,
        via,
        principal: principal?.path ?? principalArn,
        type,
        groups,
        policies: policies.map(({ arn, namespaces }) => ({ arn, namespaces: namespaces ?? null })),
        onlyIf,
      })),
      bindings: bindings.map(({ path, name, namespace, subjects, role, rules, sccs, onlyIf }) => (
        { path, name, namespace: namespace ?? null, subjects, role, rules: rules ?? null, sccs, onlyIf }
      )),
      risks: groupBy(risks, (risk) => JSON.stringify(risk)).map(([risk]) => risk),
    };
  });
}
