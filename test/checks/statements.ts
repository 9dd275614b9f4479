// The parts of a policy, as a template has them.

export function allow(Action: unknown, Resource: unknown = '*', Condition?: unknown) {
  return { Effect: 'Allow', Action, Resource, Condition };
}

export function deny(Action: unknown, Resource: unknown = '*', Condition?: unknown) {
  return { ...allow(Action, Resource, Condition), Effect: 'Deny' };
}

export function trust(Principal: unknown, Action: unknown = 'sts:AssumeRole', Condition?: unknown) {
  return { Effect: 'Allow', Principal, Action, Condition };
}

export function when(operator: string, key: string, value: unknown = 'prod') {
  return { [operator]: { [key]: value } };
}

/** A value under a CloudFormation condition. */
export function sometimes(value: unknown, otherwise: unknown = { Ref: 'AWS::NoValue' }, condition = 'Flag') {
  return { 'Fn::If': [condition, value, otherwise] };
}

export function documentOf(...Statement: unknown[]) {
  return { Version: '2012-10-17', Statement };
}
