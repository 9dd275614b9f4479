import * as fc from 'fast-check';
import { includes, like, matchesPattern, patternsOverlap } from '../../src/policy/patterns';

const SEEDED = { seed: 1, numRuns: 500 };
const pattern = fc.stringMatching(/^[ab*?]{0,4}$/);
const toRegExp = (text: string) => new RegExp(`^${text.replaceAll('*', '.*').replaceAll('?', '.')}$`);

/** Every text that is short enough to be the shortest one that two such patterns share. */
const TEXTS = Array.from({ length: 2 ** 9 - 1 }, (_, n) => (n + 1).toString(2).slice(1).replaceAll('0', 'a').replaceAll('1', 'b'));

test('a pattern matches what its regular expression does', () => {
  fc.assert(fc.property(pattern, fc.constantFrom(...TEXTS.slice(0, 63)), (a, text) => matchesPattern(a, text) === toRegExp(a).test(text)), SEEDED);
});

test('two patterns overlap when some text matches both', () => {
  fc.assert(fc.property(pattern, pattern, (a, b) => {
    const [first, second] = [toRegExp(a), toRegExp(b)];
    return patternsOverlap(a, b) === TEXTS.some((text) => first.test(text) && second.test(text));
  }), SEEDED);
});

test('a pattern includes another only if it matches all that the other does', () => {
  fc.assert(fc.property(pattern, pattern, (a, b) => {
    const [outer, inner] = [toRegExp(a), toRegExp(b)];
    return !includes(like(a), like(b)) || TEXTS.every((text) => outer.test(text) || !inner.test(text));
  }), SEEDED);
});
