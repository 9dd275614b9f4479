// CloudFormation's functions, for templates that are written by hand.
export const ref = (name: string) => ({ Ref: name });
export const NO_VALUE = ref('AWS::NoValue');
export const getAtt = (logicalId: string, attribute = 'Arn') => ({ 'Fn::GetAtt': [logicalId, attribute] });
export const join = (...parts: unknown[]) => ({ 'Fn::Join': ['', parts] });
export const when = (condition: string, value: unknown, otherwise: unknown = NO_VALUE) => ({ 'Fn::If': [condition, value, otherwise] });
export const equals = (first: unknown, second: unknown) => ({ 'Fn::Equals': [first, second] });
export const not = (condition: unknown) => ({ 'Fn::Not': [condition] });
export const importValue = (name: unknown) => ({ 'Fn::ImportValue': name });
export const cut = (index: number, separator: string, text: unknown) => ({ 'Fn::Select': [index, { 'Fn::Split': [separator, text] }] });
export const resource = (Type: string, Properties: object = {}, more: object = {}) => ({ Type, Properties, ...more });

/** A parameter `Env`, with the conditions `IsProd` and `IsNotProd` on it. */
export const WITH_ENV = {
  Parameters: { Env: { Type: 'String' } },
  Conditions: { IsProd: equals(ref('Env'), 'prod'), IsNotProd: not({ Condition: 'IsProd' }) },
};
export const IS_PROD = '<S/Env> is "prod"';
export const IS_NOT_PROD = `not (${IS_PROD})`;
