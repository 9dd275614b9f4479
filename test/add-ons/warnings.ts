import { IConstruct } from 'constructs';

/** The warnings on a construct, each ending in its `[ack: ID]`. */
export function warningsOf(construct: IConstruct): string[] {
  return construct.node.metadata.filter(({ type }) => type === 'aws:cdk:warning').map(({ data }) => data);
}
