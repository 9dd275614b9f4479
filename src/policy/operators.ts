import { addressRange } from './addresses';
import { completed, hasAllFields, matchesArn } from './arns';
import { exactly, isOpen, like, lowerCase, matches, Pattern } from './patterns';
import { Truth } from './truth';

/** How an operator compares one value of the policy with one value of the request. */
export interface Comparison {
  readonly type: 'string' | 'arn' | 'number' | 'date' | 'address' | 'boolean' | 'binary' | 'presence';
  /** What a value of the policy stands for: itself, its spellings in any case, a pattern or block, or all below or above it. */
  readonly extent: 'itself' | 'any-case' | 'pattern' | 'below' | 'above';
  readonly read: (value: string) => Pattern;
  readonly matches: (expected: Pattern, actual: Pattern) => Truth;
}

/** A condition operator, taken apart. */
export interface Operator {
  readonly comparison: Comparison;
  /** Whether a value of the request passes by matching none of the policy's. */
  readonly isNegated: boolean;
  /** `ForAllValues` or `ForAnyValue`. */
  readonly set?: 'all' | 'any';
  readonly ifExists: boolean;
}

const ignoringCase: Comparison['matches'] = (expected, actual) => matches(lowerCase(expected), lowerCase(actual));

/** AWS does not say that it completes a short ARN in a condition, as it does in `Resource`. */
const arn: Comparison = {
  type: 'arn',
  extent: 'pattern',
  read: like,
  matches: (expected, actual) => matchesArn(completed(expected), actual) && (hasAllFields(expected) || isOpen(expected[0]) || undefined),
};

/** A comparison of values that must be parsed first. AWS does not say what it makes of one that does not parse. */
function parsed<Value>(
  type: Comparison['type'], extent: Comparison['extent'], parse: (text: string) => Value | undefined, test: (expected: Value, actual: Value) => boolean,
): Comparison {
  return {
    type,
    extent,
    read: exactly,
    matches(...patterns) {
      const [expected, actual] = patterns.map((pattern) => parse(pattern.join('')));
      return expected === undefined || actual === undefined ? undefined : test(expected, actual);
    },
  };
}

function parseNumber(text: string): number | undefined {
  return /^[+-]?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

/** ISO 8601, in UTC unless it names a zone, or seconds since 1970. */
function parseDate(text: string): number | undefined {
  const time = /^\d{4}-\d\d/.test(text) ? Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text) : (parseNumber(text) ?? NaN) * 1000;
  return Number.isNaN(time) ? undefined : time;
}

type Row = [name: string, negation: string | undefined, comparison: Comparison];

function ordered(prefix: string, type: Comparison['type'], parse: (text: string) => number | undefined): Row[] {
  return [
    [`${prefix}Equals`, `${prefix}NotEquals`, parsed(type, 'itself', parse, (expected, actual) => actual === expected)],
    [`${prefix}LessThan`, undefined, parsed(type, 'below', parse, (expected, actual) => actual < expected)],
    [`${prefix}LessThanEquals`, undefined, parsed(type, 'below', parse, (expected, actual) => actual <= expected)],
    [`${prefix}GreaterThan`, undefined, parsed(type, 'above', parse, (expected, actual) => actual > expected)],
    [`${prefix}GreaterThanEquals`, undefined, parsed(type, 'above', parse, (expected, actual) => actual >= expected)],
  ];
}

const TABLE: Row[] = [
  ['StringEquals', 'StringNotEquals', { type: 'string', extent: 'itself', read: exactly, matches }],
  ['StringEqualsIgnoreCase', 'StringNotEqualsIgnoreCase', { type: 'string', extent: 'any-case', read: exactly, matches: ignoringCase }],
  ['StringLike', 'StringNotLike', { type: 'string', extent: 'pattern', read: like, matches }],
  ['ArnEquals', 'ArnNotEquals', arn],
  ['ArnLike', 'ArnNotLike', arn],
  ...ordered('Numeric', 'number', parseNumber),
  ...ordered('Date', 'date', parseDate),
  ['IpAddress', 'NotIpAddress', parsed('address', 'pattern', addressRange, (block, actual) => (
    block.version === actual.version && actual.prefix.startsWith(block.prefix)
  ))],
  ['Bool', undefined, { type: 'boolean', extent: 'itself', read: exactly, matches: ignoringCase }],
  ['BinaryEquals', undefined, { type: 'binary', extent: 'itself', read: exactly, matches }],
  ['Null', undefined, { type: 'presence', extent: 'itself', read: exactly, matches: ignoringCase }],
];

const SET_PREFIXES = [['', undefined], ['ForAllValues:', 'all'], ['ForAnyValue:', 'any']] as const;

const OPERATORS = new Map(TABLE.flatMap(([name, negation, comparison]) => (negation ? [name, negation] : [name]).flatMap((base) => (
  SET_PREFIXES.flatMap(([prefix, set]) => ['', 'IfExists'].map((suffix): [string, Operator] => (
    [`${prefix}${base}${suffix}`.toLowerCase(), { comparison, isNegated: base === negation, set, ifExists: suffix !== '' }]
  )))
))));

/** Looks up an operator such as `ForAllValues:StringLikeIfExists`, in any letter case. */
export function findOperator(name: string): Operator | undefined {
  return OPERATORS.get(name.toLowerCase());
}
