import { Annotations, Stack } from 'aws-cdk-lib';
import type { CfnAddonProps, IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct } from 'constructs';
import { declaredNameOf, namesDiffer } from './eks-cluster';
import { BoundIdentity } from './identity';
import { customAudience } from './service-accounts';
import { Inputs } from '../permissions/inputs';
import { quote } from '../private/prop-error';

/**
 * One of EKS's managed add-ons, as a role needs it to be configured.
 *
 * @internal
 */
export interface ManagedAddon {
  readonly addonName: string;
  /** Where EKS installs it unless told otherwise. */
  readonly namespace: string;
  /** No add-on lets this be changed. */
  readonly serviceAccountName: string;
  /** The name to which the role is confined, if EKS makes the add-on write the cluster's own name into its tags. */
  readonly clusterName?: string;
  /** Only keys that the add-on's schema has: one unknown key fails the whole call. */
  readonly configuration?: object;
  /** The add-on refuses `PodIdentityAssociations`, and is not known to pass `ServiceAccountRoleArn` on to its service account. */
  readonly takesNoRole?: boolean;
}

type AddonCredentials = Pick<CfnAddonProps, 'podIdentityAssociations' | 'serviceAccountRoleArn'>;

/** The props of a `CfnAddon` that runs with the role. Fails if the add-on's pods could never use that role. */
export function managedAddonProps(scope: Construct, identity: BoundIdentity, cluster: IClusterRef, addon: ManagedAddon): CfnAddonProps {
  const inputs: Inputs = new Inputs(scope);
  const { addonName, configuration } = addon;
  const clusterName = inputs.eksClusterName('cluster', cluster);
  const actual = declaredNameOf(cluster);
  const trusted = identity.podIdentity && declaredNameOf(identity.podIdentity.cluster);
  for (const [prop, name] of [['clusterName', addon.clusterName], ['identity', trusted]] as const) {
    if (name !== undefined && namesDiffer(name, actual)) {
      inputs.fail(prop, `names the cluster ${quote(name)}, but the add-on ${addonName} is for ${quote(actual)}`, 'Give the same cluster to both.');
    }
  }
  checkTrust(inputs, identity, addon);

  const namespace = identity.workload?.namespace ?? addon.namespace;
  return {
    addonName,
    clusterName,
    ...credentials(scope, identity, addon),
    ...namespace !== addon.namespace && { namespaceConfig: { namespace } },
    ...configuration && { configurationValues: Stack.of(scope).toJsonString(configuration) },
  };
}

function checkTrust(inputs: Inputs, { workload }: BoundIdentity, { addonName, namespace, serviceAccountName }: ManagedAddon): void {
  if (workload && !workload.serviceAccountNames.includes(serviceAccountName)) {
    inputs.fail(
      'identity',
      `trusts ${workload.serviceAccountNames.map(quote).join(', ')}, but the add-on ${addonName} runs as ${quote(serviceAccountName)}`,
      `Give it { namespace: '${namespace}', serviceAccountNames: ['${serviceAccountName}'] }.`,
    );
  }
  const audience = customAudience(workload);
  if (audience !== undefined) {
    inputs.fail('identity', `has the audience ${quote(audience)}, for which the add-on ${addonName} gets no token`, 'Remove audience.');
  }
}

function credentials(scope: Construct, { role: { roleArn }, webIdentity, podIdentity }: BoundIdentity, addon: ManagedAddon): AddonCredentials {
  // A service account has one association, so the add-on makes it only if the role has not.
  if (!webIdentity && podIdentity?.associated !== false) {
    return {};
  }
  if (addon.takesNoRole) {
    const fix = webIdentity ? 'Put serviceAccountAnnotations on its service account yourself' : 'Remove createAssociation, or create the association yourself';
    Annotations.of(scope).addWarningV2(
      'cdk-k8s-least-privilege:addonTakesNoRole',
      `The add-on ${addon.addonName} does not give a role to its pods. ${fix}, and restart them.`,
    );
    return {};
  }
  return webIdentity ? { serviceAccountRoleArn: roleArn } : { podIdentityAssociations: [{ roleArn, serviceAccount: addon.serviceAccountName }] };
}
