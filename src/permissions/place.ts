import { Stack, Token } from 'aws-cdk-lib';
import { UNKNOWN } from './known-text';
import { replacePlaceholders } from '../policy/text';
import { partitionOf } from '../private/partition';

/** A part of a resource's place that must be the stack's for a grant on it to work. The partition always must. */
export type PlacePart = 'region' | 'account';

/** Where a resource is. A part may be absent, empty or known only at deploy time. */
export interface Place {
  readonly partition?: string;
  readonly region?: string;
  readonly account?: string;
}

/** The stack's partition, if synthesis can tell it. */
export function knownPartitionOf({ partition, region }: Stack): string | undefined {
  return Token.isUnresolved(partition) ? partitionOf(region) : partition;
}

/** Nowhere in particular, for a text that is no ARN. */
export function placeOfArn(text: string): Place {
  // A placeholder such as <AWS::Region> has colons of its own.
  const [prefix, partition, , region, account] = replacePlaceholders(text, () => UNKNOWN).split(':', 5);
  return prefix === 'arn' ? { partition, region, account } : {};
}

/** From a resource's ARN as far as that is written out, and otherwise from the stack that defines or imports it. */
export function placeOfResource(resource: { readonly env?: Place }, arn: string | undefined): Place {
  const { partition, region, account } = placeOfArn(arn ?? '');
  return { partition, region: region || resource.env?.region, account: account || resource.env?.account };
}

/** How a resource is surely not where the stack is, as in `region eu-west-1, but this stack is in us-west-2`. */
export function foreignPlace(place: Place, stack: Stack, parts: readonly PlacePart[]): string | undefined {
  const home: Place = { partition: knownPartitionOf(stack), region: stack.region, account: stack.account };
  const part = (['partition', ...parts] as const).find((each) => isKnown(place[each]) && isKnown(home[each]) && place[each] !== home[each]);
  return part && `${part} ${place[part]}, but this stack is in ${home[part]}`;
}

function isKnown(part: string | undefined): boolean {
  return !!part && !part.includes(UNKNOWN) && !Token.isUnresolved(part);
}
