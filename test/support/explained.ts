import { Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { Deployment, statementsOf } from './deploy';
import { recordOf } from '../../src/permissions/record';

/** Each statement in a construct's template, with the rationale that the construct recorded for it. */
export function explainedStatements(construct: IConstruct) {
  const deployment = new Deployment(Stack.of(construct));
  return recordOf(construct).policies.flatMap((record) => {
    const policy = construct.node.findAll().find((each) => each.node.path === record.path)!;
    return statementsOf([deployment.resourceOf(policy).properties.PolicyDocument])
      .map((statement, index) => ({ ...statement, policyId: policy.node.id, rationale: record.statements[index] }));
  });
}

export type ExplainedStatement = ReturnType<typeof explainedStatements>[number];
