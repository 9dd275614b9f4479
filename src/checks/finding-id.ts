// Users have these IDs in acknowledgements, so nothing that goes into one may change.
import { Subject } from './rule';
import { Statement } from '../policy/document';
import { asWritten } from '../policy/text';
import { digest } from '../private/digest';

/** What follows a rule's ID in brackets. It avoids the white space and the brackets that `Validations.acknowledge()` rewrites or refuses. */
export function subjectId({ name, scope }: Subject): string {
  return `${subjectLabel(name)}#${digest(JSON.parse(asWritten(JSON.stringify([name, scope]))))}`;
}

export function subjectLabel(name: string): string {
  return asWritten(name).slice(0, 120).replace(/[^\w*?:/<>.@=+,-]/g, '_');
}

/** `Pack-Rule[#digest]`, which stands for the same finding and which every aws-cdk-lib can acknowledge. */
export function shortId(id: string): string {
  return id.replace(/\[.*#/, '[#');
}

/** A whole statement as a subject's scope. */
export function wholeStatement(statement: Statement): unknown {
  const { sid, effect, conditions, hasUnknownConditions, actions, notActions, resources, notResources, principals, notPrincipals } = statement;
  return { sid, effect, conditions, hasUnknownConditions, actions, notActions, resources, notResources, principals, notPrincipals };
}
