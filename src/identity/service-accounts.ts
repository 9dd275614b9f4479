import { Fn } from 'aws-cdk-lib';
import { Workload } from './component';
import { IrsaOptions } from './options';
import { allOf, Conditions, equals } from '../permissions/conditions';
import { FORMATS } from '../permissions/formats';
import { Inputs } from '../permissions/inputs';

const PROVIDER_SEPARATOR = ':oidc-provider/';
const USUAL_AUDIENCE = 'sts.amazonaws.com';

type ResolvedWorkload = Workload & Required<Pick<Workload, 'audiences'>>;

/** A component's usual service accounts, with the user's overrides. */
export function resolveWorkload(inputs: Inputs, usual: Workload | undefined, options: IrsaOptions): ResolvedWorkload {
  const namespace = options.namespace ?? usual?.namespace;
  const names = inputs.notEmpty('serviceAccountNames', options.serviceAccountNames, 'Name at least one, or leave it out.') ?? usual?.serviceAccountNames;
  if (namespace === undefined || !names?.length) {
    inputs.fail('identity', 'trusts pods, but this component has no usual service account', 'Give `namespace` and `serviceAccountNames` in its options.');
  }
  return {
    namespace: inputs.text('namespace', namespace, FORMATS.namespace),
    formerNamespace: options.namespace === undefined ? usual?.formerNamespace : undefined,
    serviceAccountNames: inputs.texts('serviceAccountNames', names, FORMATS.serviceAccountName),
    audiences: options.audience === undefined ? usual?.audiences ?? [USUAL_AUDIENCE] : [inputs.text('audience', options.audience, FORMATS.audience)],
  };
}

/** The audience that the role demands, unless it is the one that the pod identity webhook asks for by itself. */
export function customAudience(workload: Workload | undefined): string | undefined {
  return workload?.audiences?.includes(USUAL_AUDIENCE) ? undefined : workload?.audiences?.[0];
}

/** Admits only tokens that the provider issued to these service accounts, for this audience. */
export function webIdentityConditions(providerArn: string, workload: ResolvedWorkload): Conditions {
  const issuer = issuerOf(providerArn);
  const namespaces = workload.formerNamespace === undefined ? [workload.namespace] : [workload.namespace, workload.formerNamespace];
  return allOf(
    equals(`${issuer}:sub`, namespaces.flatMap((namespace) => workload.serviceAccountNames.map((name) => `system:serviceaccount:${namespace}:${name}`))),
    equals(`${issuer}:aud`, workload.audiences),
  );
}

/** Admits only sessions that EKS tagged with this cluster and these service accounts. */
export function podIdentityConditions(clusterName: string, clusterArn: string, workload: Workload): Conditions {
  return allOf(
    // Roles are global, so the name alone would also admit a namesake in another region.
    equals('aws:RequestTag/eks-cluster-arn', clusterArn),
    equals('aws:RequestTag/eks-cluster-name', clusterName),
    equals('aws:RequestTag/kubernetes-namespace', workload.namespace),
    equals('aws:RequestTag/kubernetes-service-account', workload.serviceAccountNames),
  );
}

/** The issuer without `https://`. It stays literal whenever that part of the ARN is. */
export function issuerOf(providerArn: string): string {
  const separator = providerArn.indexOf(PROVIDER_SEPARATOR);
  return separator >= 0 ? providerArn.slice(separator + PROVIDER_SEPARATOR.length) : Fn.select(1, Fn.split(PROVIDER_SEPARATOR, providerArn));
}
