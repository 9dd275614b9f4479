import { Identity } from '../../src';
import { Fixture } from '../support/fixture';
import { provider } from '../support/world';

/** The fixtures of an operator's role and user, which take the same options and meet the same cases. */
export function twins(role: Fixture['construct'], user: Fixture['construct'], shared: Omit<Fixture, 'construct'>): Fixture[] {
  return [
    { ...shared, construct: role, props: (stack, name) => ({ ...shared.props(stack, name), identity: Identity.irsa(provider(stack)) }) },
    { ...shared, construct: user },
  ];
}
