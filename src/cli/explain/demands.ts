import { shown } from './diagnosis';
import { acceptsAnyValue, demandsAbsence, isNegated, requestTagOf, resourceTagOf } from '../../policy/conditions';
import { Condition } from '../../policy/document';
import { findOperator } from '../../policy/operators';
import { ConditionMatch } from '../../policy/statement-match';
import { listOf } from '../../private/words';

/** A condition in words. */
export function demand(condition: Condition): string {
  const { operator, key, values } = condition;
  const [resourceTag, requestTag] = [resourceTagOf(key), requestTagOf(key)];
  const subject = resourceTag ? `the resource's tag ${resourceTag}` : requestTag ? `the request's tag ${requestTag}` : key;
  if (acceptsAnyValue(condition)) {
    return `${subject} is ${demandsAbsence(condition) || isNegated(condition) ? 'absent' : 'present'}`;
  }
  const { set, ifExists } = findOperator(operator) ?? {};
  const verb = (set === 'all' ? ['holds only', 'never holds'] : ['is', 'is not'])[Number(isNegated(condition))];
  return `${subject} ${verb} ${listOf(values.map(shown), 'or', 8)}${ifExists ? ' or absent' : ''}`;
}

/** A condition that failed, with what the request had instead. */
export function unmetDemand({ condition, actual = [] }: ConditionMatch): string {
  return `${demand(condition)} (it was ${actual.length === 0 ? 'absent' : listOf(actual.map(shown))})`;
}

/** Whether AWS sets the key by itself, so that it is right in every call that a statement was written for. */
export function testsRoute({ key }: Condition): boolean {
  return /^(iam:(PassedToService|AWSServiceName)|kms:(ViaService|GrantIsForAWSResource))$/i.test(key);
}

export function testsRegion({ key }: Condition): boolean {
  return key.toLowerCase() === 'aws:requestedregion';
}

export function testsTag({ key }: Condition): boolean {
  return (resourceTagOf(key) ?? requestTagOf(key)) !== undefined;
}
