import { allow, RbacGrant, Target } from './grants';
import type { Release, ReleaseObject } from './release';
import { groupOf, isText } from './render';
import { isDnsLabel } from './validation';
import { valueAt } from '../../private/yaml';

const ADMISSION_GROUP = 'admissionregistration.k8s.io';

/** What the API server checks on top of the request itself, because of what an object says. */
export function admissionGrants(release: Release): RbacGrant[] {
  return release.revisions.flatMap((revision) => revision.flatMap((object) => {
    if (object.group === ADMISSION_GROUP) {
      return object.kind.endsWith('Binding') ? policyBindingGrants(object, revision, release) : policyGrants(object, release);
    }
    return object.group === 'route.openshift.io' ? routeGrants(object) : [];
  }));
}

/** A policy's author must be able to read its parameters. The check asks for an object literally named `*`. */
function policyGrants(policy: ReleaseObject, release: Release): RbacGrant[] {
  const parameters = parametersOf(policy, release);
  return parameters ? allow({ ...parameters, name: '*' }, 'get') : [];
}

function policyBindingGrants(binding: ReleaseObject, revision: readonly ReleaseObject[], release: Release): RbacGrant[] {
  const policy = revision.find(({ kind, name }) => `${kind}Binding` === binding.kind && name === valueAt(binding.body, 'spec', 'policyName'));
  const parameters = policy && parametersOf(policy, release);
  const reference = valueAt(binding.body, 'spec', 'paramRef');
  if (!parameters || reference === undefined) {
    return [];
  }
  const [namespace, name] = [valueAt(reference, 'namespace'), valueAt(reference, 'name')];
  const target = { ...parameters, namespace: isDnsLabel(namespace) ? namespace : undefined };
  return isText(name) ? allow({ ...target, name }, 'get') : allow(target, 'list');
}

function parametersOf(policy: ReleaseObject, { kinds }: Release): Target | undefined {
  const [apiVersion, kind] = ['apiVersion', 'kind'].map((key) => valueAt(policy.body, 'spec', 'paramKind', key));
  return isText(apiVersion) && isText(kind) ? kinds.require(policy, groupOf(apiVersion), kind) : undefined;
}

/** OpenShift guards a route's own host name and certificates with a subresource. Its checks name no route. */
function routeGrants({ body, target }: ReleaseObject): RbacGrant[] {
  const guarded = [
    valueAt(body, 'spec', 'host'),
    valueAt(body, 'spec', 'subdomain'),
    valueAt(body, 'spec', 'tls', 'externalCertificate', 'name'),
    ...['certificate', 'key', 'caCertificate', 'destinationCACertificate'].map((key) => valueAt(body, 'spec', 'tls', key)),
  ];
  return guarded.some(isText) ? allow({ namespace: target.namespace, group: target.group, resource: 'routes/custom-host' }, 'create', 'update') : [];
}
