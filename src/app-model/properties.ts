import { LinkedResource } from './resources';
import { membersOf } from '../private/json';
import { Case } from '../template/cases';

/** A property at any depth of a resource. */
export interface Property {
  readonly key: string;
  /** The dotted path, without the positions in lists. */
  readonly path: string;
  /** As the template has it. */
  readonly raw: Case;
  readonly entries: readonly Case[];
}

/** The types whose properties the model knows one by one, or that only hand values on. */
const NOT_SEARCHED = /^AWS::(IAM::|EKS::(AccessEntry|PodIdentityAssociation)$|CloudFormation::Stack$|CDK::Metadata$)/;

/** What lies below these is read as a whole. */
const NOT_ENTERED = ['PodIdentityAssociations', 'Statement'];

/** Every property of a resource. Searching them finds policies and roles in types that no table here lists. */
export function propertiesOf(resource: LinkedResource): Property[] {
  const below = (parent: Case, prefix: string): Property[] => membersOf(parent.value).flatMap(([key, value]) => {
    const entries = key.includes('.') ? [] : resource.entries(key, parent);
    const inner = NOT_ENTERED.includes(key) ? [] : entries.flatMap((entry) => below(entry, `${prefix}${key}.`));
    return [{ key, path: prefix + key, raw: { value, assumed: parent.assumed }, entries }, ...inner];
  });
  return NOT_SEARCHED.test(resource.type) ? [] : below(resource.properties, '');
}
