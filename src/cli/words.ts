import { Condition } from '../policy/document';

export { counted, listOf, unique } from '../private/words';

/** `aws:RequestedRegion StringEquals us-west-2` */
export function describeCondition({ operator, key, values }: Condition): string {
  return `${key} ${operator} ${values.join(', ')}`;
}
