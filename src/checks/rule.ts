import { digest } from '../private/digest';
import { Resource } from '../template/template';

/** One fault of one resource. */
export interface Finding {
  /** Tells the finding from the rule's others, in brackets after the rule's ID. Absent where a resource can have only one. */
  readonly id?: string;
  /** What is wrong and how to fix it. */
  readonly message: string;
}

/** A pure function of a resource and its rendered template. */
export interface Rule {
  /** Follows the pack's name in the rule ID. */
  readonly name: string;
  /** The CloudFormation types that the rule looks at. */
  readonly types: string[];
  /** What `verbose` adds to each message. */
  readonly explanation: string;
  check(resource: Resource): Finding[];
}

/**
 * An ID that names its subject for the reader, and changes whenever `scope` does, so that an acknowledgement covers no more than
 * what was reviewed. It avoids the white space and the brackets that `Validations.acknowledge()` rewrites or refuses.
 */
export function findingId(subject: string, scope: unknown): string {
  return `${subject.slice(0, 120).replace(/[^\w*?:/<>.@=+,-]/g, '_')}#${digest([subject, scope])}`;
}
