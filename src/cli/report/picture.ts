import { Link } from './content';
import { escapeMarkup } from './markup';
import { append } from '../../private/maps';
import { unique } from '../../private/words';

const BOX = { height: 54, padding: 8 };
const CHARACTER_WIDTH = 7.4;
const GAP = { x: 90, y: 12 };
const LEGEND = { width: 300, height: 36 };
const LINE_CHARACTERS = 44;
const LINES = 3;
const VERBS = ['assume', 'pass'];

export const PICTURE_STYLE = `
svg { max-width: 100%; height: auto; font: 12px ui-monospace, monospace; fill: var(--text); }
@media (max-width: 60rem) { svg { max-width: none; } }
svg rect { fill: var(--page); stroke: var(--rule); }
svg a rect { fill: var(--shade); stroke: var(--text); }
svg a text { fill: var(--text); }
.assume { stroke: var(--accent); fill: none; stroke-width: 1.5; marker-end: url(#assume); }
.pass { stroke: var(--warm); fill: none; stroke-width: 1.5; stroke-dasharray: 6 4; marker-end: url(#pass); }
#assume { fill: var(--accent); }
#pass { fill: var(--warm); }`;

/** Goes once on a page, for all of its pictures. */
export const ARROWHEADS = `<svg width="0" height="0" aria-hidden="true" style="position: absolute">${VERBS.map((verb) => (
  `<marker id="${verb}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>`
)).join('')}</svg>`;

interface Place {
  readonly x: number;
  readonly y: number;
  readonly width: number;
}

/**
 * Draws the links as SVG, from left to right: whoever is outside the assembly, the identities, and the roles that they reach.
 *
 * @param anchors element IDs by the paths of identities
 */
export function drawLinks(links: readonly Link[], anchors: ReadonlyMap<string, string>): string {
  const places = place(links, anchors);
  const width = Math.max(LEGEND.width, ...[...places.values()].map((each) => each.x + each.width + GAP.x / 2));
  const height = Math.max(...[...places.values()].map(({ y }) => y)) + BOX.height + GAP.y;
  return [
    `<svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="Who can assume and pass which role">`,
    ...VERBS.map((verb, index) => `<path class="${verb}" d="M${index * 170} 12h40"/><text x="${index * 170 + 48}" y="16">may ${verb}</text>`),
    ...links.map(({ from, verb, to }) => `<path class="${verb}" d="${curve(places.get(from)!, places.get(to)!, verb)}"/>`),
    ...[...places].map(([name, point]) => (anchors.has(name) ? `<a href="#${anchors.get(name)}">${box(name, point)}</a>` : `<g>${box(name, point)}</g>`)),
    '</svg>',
  ].join('\n');
}

/** A line turns in the first gap and then runs along its target's row, so that row is kept free in the columns between. */
function place(links: readonly Link[], anchors: ReadonlyMap<string, string>): Map<string, Place> {
  const sourcesOf = new Map<string, string[]>();
  links.forEach(({ from, to }) => append(sourcesOf, to, from));
  const columns = columnsOf(links, sourcesOf, anchors);
  const names = [...columns.keys()].sort((a, b) => columns.get(a)! - columns.get(b)! || a.localeCompare(b, 'en'));
  const widths = Array.from({ length: Math.max(...columns.values()) + 1 }, (_, column) => {
    const lengths = names.filter((name) => columns.get(name) === column).flatMap(wrap).map(({ length }) => length);
    return Math.ceil(Math.max(0, ...lengths) * CHARACTER_WIDTH) + 2 * BOX.padding;
  });

  const places = new Map<string, Place>();
  const nextRow = widths.map(() => 0);
  const put = (name: string, row: number): void => {
    const column = columns.get(name)!;
    const x = widths.slice(0, column).reduce((sum, width) => sum + width + GAP.x, 1);
    places.set(name, { x, y: LEGEND.height + row * (BOX.height + GAP.y), width: widths[column] });
    nextRow[column] = row + 1;
  };
  for (const name of names.filter((each) => columns.get(each)! > 0)) {
    const column = columns.get(name)!;
    const sources = unique(sourcesOf.get(name) ?? []);
    const outsiders = sources.filter((source) => !places.has(source) && columns.get(source) === 0);
    const firstCrossed = Math.min(column, ...sources.map((source) => columns.get(source)! + 1));
    const row = Math.max(...nextRow.slice(outsiders.length > 0 ? 0 : firstCrossed, column + 1));
    nextRow.fill(row + 1, firstCrossed, column);
    put(name, row);
    outsiders.forEach((outsider, index) => put(outsider, row + index));
  }
  return places;
}

/** Outsiders come first, and everything else one column after the last identity that reaches it, unless that closes a cycle. */
function columnsOf(links: readonly Link[], sourcesOf: ReadonlyMap<string, string[]>, anchors: ReadonlyMap<string, string>): Map<string, number> {
  const columns = new Map<string, number>();
  const columnOf = (name: string): number => {
    if (!columns.has(name)) {
      columns.set(name, 0);
      const sources = (sourcesOf.get(name) ?? []).map(columnOf);
      columns.set(name, sources.length > 0 || anchors.has(name) ? Math.max(0, ...sources) + 1 : 0);
    }
    return columns.get(name)!;
  };
  return new Map(links.flatMap(({ from, to }) => [from, to]).map((name) => [name, columnOf(name)]));
}

/** The two verbs meet a box at different heights, so that neither hides the other. */
function curve(from: Place, to: Place, verb: Link['verb']): string {
  const level = BOX.height / 2 + (verb === 'pass' ? 12 : 0);
  const [startX, startY, endY] = [from.x + from.width, from.y + level, to.y + level];
  const middle = startX + GAP.x / 2;
  // In a cycle, the line loops round on the right.
  return to.x <= from.x
    ? `M${startX} ${startY - 8}C${middle} ${startY - 8} ${middle} ${endY + 8} ${startX} ${endY + 8}H${to.x + to.width - 1}`
    : `M${startX} ${startY}C${middle} ${startY} ${middle} ${endY} ${startX + GAP.x - 12} ${endY}H${to.x}`;
}

/** Breaks after a separator where it can. A name that is too long keeps its end, which tells ARNs and paths apart. */
function wrap(name: string): string[] {
  const [atSeparators, anywhere] = [`.{1,${LINE_CHARACTERS}}$|.{1,${LINE_CHARACTERS - 1}}[/: ]|`, '']
    .map((preferred) => new RegExp(`${preferred}.{1,${LINE_CHARACTERS}}`, 'gsu'));
  const room = LINES * LINE_CHARACTERS;
  const lines = name.match(atSeparators) ?? [];
  return lines.length <= LINES ? lines : (name.length > room ? `…${name.slice(1 - room)}` : name).match(anywhere)!;
}

/** The tooltip has the whole name. */
function box(name: string, { x, y, width }: Place): string {
  const lines = wrap(name);
  const firstLine = y + BOX.height / 2 + 4 - 7 * (lines.length - 1);
  return `<title>${escapeMarkup(name)}</title><rect x="${x}" y="${y}" width="${width}" height="${BOX.height}" rx="6"/>`
    + lines.map((line, index) => `<text x="${x + BOX.padding}" y="${firstLine + 14 * index}">${escapeMarkup(line)}</text>`).join('');
}
