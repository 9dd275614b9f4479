import { Annotations, aws_eks, Stack, Stage, Token } from 'aws-cdk-lib';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { Construct, IConstruct } from 'constructs';
import { Workload } from './component';
import { clusterResourceOf, declaredNameOf } from './eks-cluster';
import { Inputs } from '../permissions/inputs';
import { memoize } from '../private/memoize';

/** A Pod Identity association: a resource of its own, or one that an add-on holds. */
interface Association {
  readonly resource: aws_eks.CfnAddon | aws_eks.CfnPodIdentityAssociation;
  readonly serviceAccount: string;
  /** Absent for an add-on in its default namespace, which only EKS knows. */
  readonly namespace?: string;
}

/** Binds each of the workload's service accounts to the role. */
export function associatePods(scope: Construct, inputs: Inputs, clusterName: string, workload: Workload, role: IRole): void {
  for (const serviceAccount of workload.serviceAccountNames) {
    if (Token.isUnresolved(serviceAccount)) {
      inputs.fail('serviceAccountNames', 'holds a deploy-time value', 'With Pod Identity, give literal names: each one names a resource.');
    }
    // Named after the account, so that a change to the list leaves the other associations alone.
    new aws_eks.CfnPodIdentityAssociation(scope, `PodIdentity-${serviceAccount}`, {
      clusterName,
      namespace: workload.namespace,
      serviceAccount,
      roleArn: role.roleArn,
    });
  }
}

/** Warns at synthesis of a service account with two associations anywhere in the scope's stage, whoever made them. */
export function warnOfDoubleAssociations(scope: Construct): void {
  watch(Stage.of(scope) ?? scope.node.root);
}

const watch = memoize((stage: IConstruct) => stage.node.addValidation({
  validate: () => {
    for (const [first, second] of doubles(stage.node.findAll())) {
      Annotations.of(second.resource).addWarningV2(
        'cdk-k8s-least-privilege:doubleAssociation',
        `${first.resource.node.path} already has a Pod Identity association for this service account, and EKS refuses a second one with ` +
        'ResourceInUseException. Remove one, for example with Identity.podIdentity(cluster, { createAssociation: false }).',
      );
    }
    return [];
  },
}));

function doubles(constructs: readonly IConstruct[]): [first: Association, second: Association][] {
  // One association may name a cluster by reference, and another by the name that it was given.
  const declaredNames = new Map(constructs.filter(isOwnCluster).map((cluster) => [cluster.clusterRef.clusterName, declaredNameOf(cluster)]));
  const seen = new Map<string, Association[]>();
  return constructs.flatMap(associationsOf).flatMap((association) => {
    const { resource, serviceAccount, namespace } = association;
    const { account, region } = Stack.of(resource);
    const key = JSON.stringify([account, region, declaredNames.get(resource.clusterName) ?? resource.clusterName, serviceAccount]);
    const namesakes = seen.get(key) ?? [];
    seen.set(key, [...namesakes, association]);
    const first = namesakes.find((other) => !namespace || !other.namespace || other.namespace === namespace);
    return first ? [[first, association]] : [];
  });
}

function isOwnCluster(construct: IConstruct): construct is aws_eks.IClusterRef {
  return 'clusterRef' in construct && clusterResourceOf(construct as aws_eks.IClusterRef) !== undefined;
}

function associationsOf(resource: IConstruct): Association[] {
  if (aws_eks.CfnPodIdentityAssociation.isCfnPodIdentityAssociation(resource)) {
    return [{ resource, serviceAccount: resource.serviceAccount, namespace: resource.namespace }];
  }
  if (!aws_eks.CfnAddon.isCfnAddon(resource)) {
    return [];
  }
  const { held, config } = Stack.of(resource).resolve({ held: resource.podIdentityAssociations, config: resource.namespaceConfig });
  return (Array.isArray(held) ? held : []).map(({ serviceAccount }) => ({ resource, serviceAccount, namespace: config?.namespace }));
}
