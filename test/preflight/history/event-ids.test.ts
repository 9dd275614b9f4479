import { EventIds } from '../../../src/preflight/history/event-ids';

test('an ID is a repeat the second time, and only then', () => {
  const seen = new EventIds();
  const ids = Array.from({ length: 20_000 }, (_, index) => [`event-${index}`, `${index.toString(16).padStart(8, '0')}-2222-4222-8222-222222222222`]).flat();
  expect(ids.filter((id) => seen.isRepeat(id))).toEqual([]);
  expect(ids.filter((id) => !seen.isRepeat(id))).toEqual([]);
});
