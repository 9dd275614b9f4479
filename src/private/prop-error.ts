import { IConstruct } from 'constructs';

/** Bad input to a construct. The message names the construct, the prop, the value and the fix. */
export class PropError extends Error {
  /**
   * @param scope the construct that was given the prop
   * @param prop the prop's name, with an index or a member where that helps: `nodeRoles[1]`
   * @param problem continues the sentence that the prop's name starts, and shows the value
   * @param fix what to do instead, as a sentence
   */
  constructor(scope: IConstruct, prop: string, problem: string, fix: string) {
    super(`${scope.node.path}: ${prop} ${problem}. ${fix}`);
    this.name = 'PropError';
  }
}

/** Shows a user's value in a message, with white space and control characters visible. */
export function quote(value: unknown): string {
  return typeof value === 'object' && value !== null ? 'an object' : JSON.stringify(value) ?? String(value);
}
