import { escapeMarkup } from './markup';
import { Link } from './model';
import { unique } from '../words';

const BOX = { width: 340, height: 54 };
const GAP = { x: 110, y: 12 };
const LEGEND_HEIGHT = 36;
const LINE_CHARACTERS = 44;
const LINES = 3;

export const PICTURE_STYLE = `
svg { max-width: 100%; height: auto; font: 12px ui-monospace, monospace; fill: var(--text); }
@media screen { svg { min-width: 44rem; } }
svg rect { fill: var(--page); stroke: var(--rule); }
svg a rect { fill: var(--shade); stroke: var(--text); }
svg a text { fill: var(--text); }
.assume { stroke: var(--accent); fill: none; stroke-width: 1.5; marker-end: url(#assume); }
.pass { stroke: var(--warm); fill: none; stroke-width: 1.5; stroke-dasharray: 6 4; marker-end: url(#pass); }
#assume { fill: var(--accent); }
#pass { fill: var(--warm); }`;

interface Point {
  readonly x: number;
  readonly y: number;
}

/**
 * Draws the links as SVG, from left to right: whoever is outside the assembly, the identities, and the roles that they reach.
 *
 * @param anchors element IDs by the paths of identities
 */
export function drawLinks(links: readonly Link[], anchors: ReadonlyMap<string, string>): string {
  const places = place(links, anchors);
  const width = Math.max(...[...places.values()].map(({ x }) => x)) + BOX.width + GAP.x / 2;
  const height = Math.max(...[...places.values()].map(({ y }) => y)) + BOX.height + GAP.y;
  const verbs = ['assume', 'pass'];
  return [
    `<svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="Who can assume and pass which role">`,
    ...verbs.map((verb) => `<marker id="${verb}" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>`),
    ...verbs.map((verb, index) => `<path class="${verb}" d="M${index * 170} 12h40"/><text x="${index * 170 + 48}" y="16">may ${verb}</text>`),
    ...links.map(({ from, verb, to }) => `<path class="${verb}" d="${curve(places.get(from)!, places.get(to)!)}"/>`),
    ...[...places].map(([name, point]) => (anchors.has(name) ? `<a href="#${anchors.get(name)}">${box(name, point)}</a>` : `<g>${box(name, point)}</g>`)),
    '</svg>',
  ].join('\n');
}

/** A role that an identity reaches goes last, and each line from the first column to it gets a free row to pass through. */
function place(links: readonly Link[], anchors: ReadonlyMap<string, string>): Map<string, Point> {
  const reached = new Set(links.filter(({ from, to }) => anchors.has(from) && from !== to).map(({ to }) => to));
  const columnOf = (name: string): number => (reached.has(name) ? 2 : anchors.has(name) ? 1 : 0);
  const outsiders = (name: string): string[] => links.filter(({ from, to }) => to === name && columnOf(from) === 0).map(({ from }) => from);
  const names = unique(links.flatMap(({ from, to }) => [from, to]));

  const places = new Map<string, Point>();
  const nextRow = [0, 0, 0];
  const put = (name: string, earliestRow: number): void => {
    if (!places.has(name)) {
      const column = columnOf(name);
      const row = Math.max(earliestRow, nextRow[column]);
      nextRow[column] = row + 1;
      places.set(name, { x: 1 + column * (BOX.width + GAP.x), y: LEGEND_HEIGHT + row * (BOX.height + GAP.y) });
    }
  };
  for (const name of [1, 2].flatMap((column) => names.filter((each) => columnOf(each) === column))) {
    const row = outsiders(name).length > 0 ? Math.max(nextRow[0], nextRow[1]) : 0;
    put(name, row);
    outsiders(name).forEach((outsider) => put(outsider, row));
  }
  return places;
}

function curve(from: Point, to: Point): string {
  const [startX, startY, endY] = [from.x + BOX.width, from.y + BOX.height / 2, to.y + BOX.height / 2];
  if (to.x <= from.x) {
    // Within a column, the line loops round on the right.
    return `M${startX} ${startY - 8}C${startX + GAP.x / 2} ${startY - 8} ${startX + GAP.x / 2} ${endY + 8} ${to.x + BOX.width} ${endY + 8}`;
  }
  const middle = startX + GAP.x / 2;
  return `M${startX} ${startY}C${middle} ${startY} ${middle} ${endY} ${startX + GAP.x - 12} ${endY}H${to.x}`;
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
function box(name: string, { x, y }: Point): string {
  const lines = wrap(name);
  const firstLine = y + BOX.height / 2 + 4 - 7 * (lines.length - 1);
  return `<title>${escapeMarkup(name)}</title><rect x="${x}" y="${y}" width="${BOX.width}" height="${BOX.height}" rx="6"/>`
    + lines.map((line, index) => `<text x="${x + 8}" y="${firstLine + 14 * index}">${escapeMarkup(line)}</text>`).join('');
}
