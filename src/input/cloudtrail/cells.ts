/** Deeper than any event nests. */
const MAX_DEPTH = 32;

const KEY = /[\w:.@/-]+=/y;
/** Unquoted text ends before the next member, or at a closing bracket that it has not opened itself. */
const TEXT_MARKS = { '}': /, [\w:.@/-]+=|[{}]/g, ']': /, |[[\]]/g };

type Parsed = { readonly value: unknown; readonly end: number } | undefined;

/**
 * The value in a cell of Athena's or CloudTrail Lake's CSV. That is JSON, or their own notation for rows and maps, which has
 * no quotes and may hold JSON: `{type=AssumedRole, invokedby=null, tags=[{"key":"a"}]}`. What is neither stays text.
 */
export function parseCell(cell: unknown): unknown {
  if (typeof cell !== 'string') {
    return cell;
  }
  const text = cell.trim();
  if (text === '' || text === 'null') {
    return null;
  }
  const parsed = json(text, 0, text.length) ?? structure(text, 0, 0);
  return parsed?.end === text.length ? parsed.value : text;
}

function structure(text: string, start: number, depth: number): Parsed {
  const closer = text[start] === '{' ? '}' : text[start] === '[' ? ']' : undefined;
  if (closer === undefined || depth > MAX_DEPTH) {
    return undefined;
  }
  if (text[start + 1] === '"') {
    return json(text, start, endOfJson(text, start));
  }
  const entries: [string, unknown][] = [];
  let index = start + 1;
  while (text[index] !== closer) {
    KEY.lastIndex = index;
    const key = closer === ']' ? '' : KEY.exec(text)?.[0];
    const item = key === undefined ? undefined : member(text, index + key.length, closer, depth);
    if (item === undefined) {
      return undefined;
    }
    entries.push([key!.slice(0, -1), item.value]);
    index = text[item.end] === closer ? item.end : item.end + (text[item.end + 1] === ' ' ? 2 : 1);
  }
  return { value: closer === '}' ? Object.fromEntries(entries) : entries.map(([, value]) => value), end: index + 1 };
}

/** Text can start like a list, as `[k8s] Shared group` does. */
function member(text: string, start: number, closer: '}' | ']', depth: number): Parsed {
  const nested = structure(text, start, depth + 1);
  if (nested && [',', closer].includes(text[nested.end])) {
    return nested;
  }
  const marks = TEXT_MARKS[closer];
  marks.lastIndex = start;
  for (let open = 0, mark; (mark = marks.exec(text));) {
    if (mark[0].startsWith(',') || (mark[0] === closer && open === 0)) {
      const value = text.slice(start, mark.index);
      return { value: value === 'null' ? null : value, end: mark.index };
    }
    open += mark[0] === closer ? -1 : 1;
  }
  return undefined;
}

function endOfJson(text: string, start: number): number {
  let [index, depth, inString] = [start, 0, false];
  do {
    const character = text[index++];
    if (inString) {
      index += character === '\\' ? 1 : 0;
      inString = character !== '"';
    } else {
      inString = character === '"';
      depth += '{['.includes(character) ? 1 : '}]'.includes(character) ? -1 : 0;
    }
  } while (depth > 0 && index < text.length);
  return index;
}

function json(text: string, start: number, end: number): Parsed {
  // A failed parse is slow, and every row has cells in the other notation.
  if (/^\[?\{\w/.test(text.slice(start, start + 3))) {
    return undefined;
  }
  try {
    return { value: JSON.parse(text.slice(start, end)), end };
  } catch {
    return undefined;
  }
}
