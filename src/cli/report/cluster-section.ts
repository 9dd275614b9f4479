import { Block, Cell, code, codeLines, codeList, heading, Line, onlyIfLines, paragraph, stageName, table, warning } from './blocks';
import { ClusterReport } from './content';
import { Folded } from './folding';
import { RbacRule } from '../../app-model/access';
import { listOf } from '../../private/words';

const ADMINISTRATOR = /^(AmazonEKSClusterAdminPolicy|system:masters|ClusterRole cluster-admin)$/;

/** Who gets power inside one cluster, and inside its twins in other stages. */
export function clusterSection({ item: cluster, alsoIn }: Folded<ClusterReport>): Block[] {
  const { name, stage, access, bindings, risks } = cluster;
  return [
    heading(3, (name === null ? 'Objects that no stack applies' : `Cluster ${name}`) + (stage === '' ? '' : ` (${stage})`)),
    ...alsoIn.length > 0 ? [paragraph(`The same in ${listOf(alsoIn.map(stageName), 'and', Infinity)}.`)] : [],
    ...table(['IAM principal', 'Gets', 'Through'], access.map((entry) => [
      codeLines([entry.principal]),
      [
        ...entry.policies.map(({ arn, namespaces }) => granted(arn.replace(/^.*\//, ''), namespaces)),
        ...entry.groups.map((group) => ['the group ', ...granted(group)]),
        ...entry.type === 'STANDARD' ? [] : [['the rights of a node of type ', code(entry.type)]],
        ...onlyIfLines(entry.onlyIf),
      ],
      [[entry.via], [code(entry.path)]],
    ])),
    ...table(['RBAC risk', 'Kind', 'Construct'], risks.map(({ path, id, description, amountsToClusterAdmin }) => [
      [[description], ...amountsToClusterAdmin ? [[warning('This amounts to cluster-admin.')]] : []], codeLines([id]), codeLines([path]),
    ])),
    ...table(['Subjects', 'Bound role', 'Rules', 'Construct'], bindings.map(({ path, subjects, role, namespace, rules, sccs, onlyIf }) => [
      codeLines(subjects),
      [granted(role, namespace === null ? null : [namespace]), ...onlyIfLines(onlyIf)],
      [...sccs.length > 0 ? [['may use the SCC ', ...codeList(sccs)]] : [], ...rulesCell(rules, sccs.length > 0)],
      codeLines([path]),
    ])),
  ];
}

/** @param namespaces is `null` for the whole cluster */
function granted(name: string, namespaces?: readonly string[] | null): Line {
  const place = namespaces ? [' in ', ...codeList(namespaces)] : namespaces === null ? [' in the whole cluster'] : [];
  return [code(name), ...place, ...ADMINISTRATOR.test(name) && !namespaces ? [': ', warning('cluster administrator')] : []];
}

function rulesCell(rules: readonly RbacRule[] | null, isExplained: boolean): Cell {
  if (rules === null) {
    return isExplained ? [] : [['the role is not defined in the app']];
  }
  return rules.map(({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }) => [
    `${verbs.join(', ')} on `,
    ...codeList([...apiGroups.flatMap((group) => resources.map((resource) => (group ? `${resource}.${group}` : resource))), ...nonResourceURLs]),
    ...resourceNames.length > 0 ? [' named ', ...codeList(resourceNames)] : [],
  ]);
}
