import { Access } from './access';
import { AwsAccess } from './aws-access';
import { Documents } from './documents';
import { KubernetesAccess } from './kubernetes-access';
import { LibraryConstructs } from './library-constructs';
import { AppMetadata, AppSource } from './metadata';
import { AppModel } from './model';
import { OpenPrincipal, Principals } from './principals';
import { propertiesOf } from './properties';
import { readResourcePolicies } from './resource-policies';
import { LinkedResource, ResourceDirectory } from './resources';
import { unreadInConstructs, unreadInPolicy, unreadInPrincipal, unreadInResource, unreadInStack, unreadValues } from './unread';
import { Linker } from '../template/linker';

/** Builds the model from an app's templates and metadata. */
export function buildModel(source: AppSource): AppModel {
  const { stacks } = source;
  const linker = new Linker(stacks);
  const metadata = new AppMetadata(source);
  const traces = metadata.traces();
  const resources = new ResourceDirectory(linker, stacks.flatMap((stack) => stack.template.resources.map((resource) => (
    new LinkedResource(linker, stack, resource, traces.get(stack.paths.get(resource.logicalId) ?? '') ?? [])
  ))));
  const existing = resources.all.filter(({ mayExist }) => mayExist);

  const constructs = new LibraryConstructs(linker, metadata);
  const documents = new Documents(linker, constructs);
  const principals = new Principals(resources, documents, constructs);
  const aws = new AwsAccess(resources, principals);
  const kubernetes = new KubernetesAccess(linker, metadata, resources, aws);
  const access: Access[] = [...aws.read(), ...kubernetes.access];
  for (const resource of existing) {
    const properties = propertiesOf(resource);
    readResourcePolicies(resource, properties, documents);
    access.push(...aws.roleUses(resource, properties));
  }
  access.forEach((entry) => 'principal' in entry && (entry.principal as OpenPrincipal).access.push(entry));

  return {
    stacks,
    resources: resources.all,
    principals: principals.all,
    policies: documents.all,
    constructs: constructs.all,
    access,
    acknowledgements: metadata.acknowledgements(),
    unread: [
      ...stacks.flatMap(unreadInStack),
      ...existing.flatMap((resource) => unreadInResource(resource, linker)),
      ...kubernetes.unread,
      ...unreadInConstructs(constructs.all, resources.all),
      ...principals.all.flatMap(unreadInPrincipal),
      ...documents.all.flatMap(unreadInPolicy),
      ...unreadValues(principals.all, documents.all, access, resources, linker),
    ],
    print: (text) => linker.print(text),
    resourcesNamed: (text, from) => resources.named(text, from),
    principalsNamed: (text, from) => principals.named(text, from),
  };
}
