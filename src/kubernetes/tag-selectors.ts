import { allOf, Conditions, resourceTag } from '../permissions/conditions';
import { Format } from '../permissions/formats';
import { Inputs } from '../permissions/inputs';
import { Grant, whenOn } from '../permissions/statement';
import { isObject } from '../private/json';
import { quote } from '../private/prop-error';

const TAG_TEXT = /^[\p{L}\p{N} _.:/=+@-]+$/u;
const TAG_KEY: Format = { description: 'a tag\'s key: up to 128 letters, digits, spaces and _.:/=+@-', pattern: TAG_TEXT, longest: 128 };
const TAG_VALUE: Format = { description: 'a tag\'s value, of up to 256 letters, digits, spaces and _.:/=+@-, or * alone for any', pattern: TAG_TEXT, longest: 256 };

/** As in Karpenter's selector terms. */
const ANY_VALUE = '*';

/** A statement for each set of tags that a prop lists. A resource is selected if it has all the tags of one set. */
export function whenTagged(
  inputs: Inputs,
  prop: string,
  selectors: readonly Record<string, string>[] | undefined,
  build: (conditions: Conditions) => Grant,
): Grant[] {
  const selected: Conditions[] = [];
  inputs.list(prop, selectors, (itemProp, tags) => {
    selected.push(readSelector(inputs, itemProp, tags));
    return itemProp;
  });
  return whenOn(prop, selected.length > 0, (selected.length > 0 ? selected : [{}]).map(build));
}

function readSelector(inputs: Inputs, prop: string, tags: Record<string, string>): Conditions {
  const entries = isObject(tags) ? Object.entries(tags) : [];
  if (entries.length === 0) {
    inputs.fail(prop, isObject(tags) ? 'has no tag, and would select everything' : `is ${quote(tags)}`, 'Give tags, such as { team: \'shop\' }.');
  }
  return allOf(...entries.map(([key, value]) => resourceTag(
    inputs.text(`${prop} (a key)`, key, TAG_KEY),
    value === ANY_VALUE ? undefined : inputs.text(`${prop}.${key}`, value, TAG_VALUE),
  )));
}
