/**
 * One service in `table.json`. Each member is a list, separated by `|`, that is split only when the service is first used.
 * Numbers are positions in the list that they refer to.
 */
export interface PackedService {
  /** Condition keys. */
  readonly keys: string;
  /** Sets of condition keys, as `0,4,7`. */
  readonly keySets: string;
  /** Resource types, as `name;arn;arn…`, where `*` stands for each variable part of an ARN. */
  readonly types: string;
  /** Actions, as `Name;level;keySet`, followed for each resource type by `;type:keySet`, with a `!` after a required one. */
  readonly actions: string;
}

export interface PackedTable {
  /** The day on which the data was read from AWS. */
  readonly date: string;
  /** The condition keys that every service has, and those that AWS ties to no action. */
  readonly globalKeys: string[];
  /** The condition keys that can have several values in one request. */
  readonly multiValuedKeys: string[];
  readonly services: { readonly [prefix: string]: PackedService };
}

/** AWS's access levels, by the letter that the table uses. */
export const ACCESS_LEVELS = { L: 'List', R: 'Read', W: 'Write', T: 'Tagging', P: 'Permissions management' } as const;
