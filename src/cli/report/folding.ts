import { Staged } from './content';
import { append } from '../../private/maps';

/** The first of some things that are the same in several stages, and the stages of the others. */
export interface Folded<Item> {
  readonly item: Item;
  readonly alsoIn: readonly string[];
}

/** The end of a finding's ID, which hashes the account too. */
const FINDING_HASH = /#[\da-f]{8}(?=\]$)/;

/** Members that hold fixed words, in which a stage's name can occur only by chance. */
const PROSE = new Set(['kind', 'reason', 'risk', 'description', 'via']);

/**
 * Folds what several stages have alike. Two things are alike if putting one's stage name, account and region in place of the other's
 * gives the same text. So a stage that refers to another stage's account or names is never folded into that one.
 */
export function fold<Item extends Staged>(items: readonly Item[]): Folded<Item>[] {
  if (items.every(({ stage }) => stage === items[0].stage)) {
    return items.map((item) => ({ item, alsoIn: [] }));
  }
  const folded: { item: Item; alsoIn: string[] }[] = [];
  const byContent = new Map<string, typeof folded>();
  for (const item of items) {
    const content = withoutStage(item);
    const twin = byContent.get(content)?.find((other) => other.item.stage !== item.stage && !other.alsoIn.includes(item.stage));
    if (twin) {
      twin.alsoIn = [...twin.alsoIn, item.stage].sort();
    } else {
      folded.push({ item, alsoIn: [] });
      append(byContent, content, folded[folded.length - 1]);
    }
  }
  return folded;
}

function withoutStage(item: Staged): string {
  const name = item.stage.split('/').pop()!;
  const words = [[item.stage, 'stage'], [name, 'stage'], [name.toLowerCase(), 'stage'], [item.account, 'account'], [item.region, 'region']] as const;
  const marks = new Map(words.flatMap(([word, mark]) => (word ? [[word, `\0${mark}`]] : [])));
  const anyWord = [...marks.keys()].map((word) => word.replace(/\W/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?<![A-Za-z\\d])(${anyWord})(?![a-z\\d])`, 'g');
  return JSON.stringify(item, (key, value: unknown) => (
    typeof value === 'string' && !PROSE.has(key) ? value.replace(FINDING_HASH, '').replace(pattern, (word) => marks.get(word) ?? word) : value
  ));
}
