import { Staged } from './content';
import { append } from '../../private/maps';

/** The first of some things that are the same in several stages, and the stages of the others. */
export interface Folded<Item> {
  readonly item: Item;
  readonly alsoIn: readonly string[];
}

/** Members that follow from the others, and would keep equal things apart: a finding's ID hashes the account. */
const DERIVED = new Set(['id', 'message', 'stage', 'account', 'region']);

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
      twin.alsoIn.push(item.stage);
    } else {
      folded.push({ item, alsoIn: [] });
      append(byContent, content, folded[folded.length - 1]);
    }
  }
  return folded;
}

function withoutStage(item: Staged): string {
  const name = item.stage.split('/').pop()!;
  const words = [item.stage, name, name.toLowerCase(), item.account, item.region];
  const markOf = (word: string): number => Math.max(2, words.indexOf(word));
  const pattern = new RegExp(`(?<![A-Za-z\\d])(${words.filter(Boolean).map((word) => word!.replace(/\W/g, '\\$&')).join('|') || '(?!)'})(?![a-z\\d])`, 'g');
  return JSON.stringify(item, (key, value: unknown) => {
    if (DERIVED.has(key)) {
      return undefined;
    }
    return typeof value === 'string' && !PROSE.has(key) ? value.replace(pattern, (word) => `\0${markOf(word)}`) : value;
  });
}
