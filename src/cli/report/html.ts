import { Block, Cell, Line, linkLines, TITLE } from './blocks';
import { escapeMarkup } from './markup';
import { ARROWHEADS, drawLinks, PICTURE_STYLE } from './picture';

/** Longer names, other than actions, may break anywhere, so that a table keeps to the page. */
const LONGEST_UNBROKEN = 26;

const STYLE = `
:root { color-scheme: light dark; --text: #1c2330; --page: #fff; --shade: #f1f4f8; --rule: #ccd3de; --accent: #0b5cad; --warm: #a34d00; }
@media (prefers-color-scheme: dark) {
  :root { --text: #e3e8ef; --page: #12161d; --shade: #1e2530; --rule: #3a4556; --accent: #7ab8ff; --warm: #ffb066; }
}
body { margin: 2rem auto; padding: 0 1.5rem; max-width: 90rem; color: var(--text); background: var(--page); font: 15px/1.5 system-ui, sans-serif; }
h2 { margin-top: 2.5rem; padding-bottom: .25rem; border-bottom: 2px solid var(--rule); overflow-wrap: anywhere; }
p, li { max-width: 60rem; overflow-wrap: anywhere; }
a { color: var(--accent); }
a code { text-decoration: underline; }
strong { color: var(--warm); }
code { font: .85em ui-monospace, monospace; }
code.long { display: inline-block; min-width: ${LONGEST_UNBROKEN}ch; overflow-wrap: anywhere; }
.wide { overflow-x: auto; }
table { margin: .75rem 0; border-collapse: collapse; }
th, td { padding: .4rem .6rem; border: 1px solid var(--rule); text-align: left; vertical-align: top; }
td.prose { min-width: 16rem; overflow-wrap: anywhere; }
th { background: var(--shade); }
td { line-height: 1.35; }
td div + div { margin-top: .25rem; }
tr { break-inside: avoid; }
@media print { body { font-size: 10px; } .wide { overflow: visible; } td.prose { min-width: 8rem; } }`;

/** One page that has no script and makes no request. */
export function toHtml(blocks: readonly Block[]): string {
  const named = blocks.filter((block) => block.type === 'heading').filter(({ names }) => names);
  const anchors = new Map(named.flatMap(({ names }, index) => names!.map((name) => [name, `identity-${index + 1}`])));
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${TITLE}</title>
<style>${STYLE}${PICTURE_STYLE}
</style>
</head>
<body>
${ARROWHEADS}
${blocks.map((block) => renderBlock(block, anchors)).join('\n')}
</body>
</html>
`;
}

/** @param anchors element IDs by the paths of identities */
function renderBlock(block: Block, anchors: ReadonlyMap<string, string>): string {
  const each = (tag: string, contents: readonly string[]): string => contents.map((content) => `<${tag}>${content}</${tag}>`).join('');
  const render = (line: Line): string => renderLine(line, anchors);
  switch (block.type) {
    case 'heading': {
      const id = block.names ? ` id="${anchors.get(block.text)}"` : '';
      return `<h${block.level}${id}>${escapeMarkup(block.text)}</h${block.level}>`;
    }
    case 'paragraph':
      return `<p>${render(block.line)}</p>`;
    case 'list':
      return `<ul>${each('li', block.items.map(render))}</ul>`;
    case 'links':
      return `<div class="wide">${drawLinks(block.links, anchors)}</div>\n`
        + `<details><summary>The same in words</summary><ul>${each('li', linkLines(block.links).map(render))}</ul></details>`;
    case 'table': {
      const renderCell = (cell: Cell): string => `<td${isProse(cell) ? ' class="prose"' : ''}>${each('div', cell.map(render))}</td>`;
      const rows = block.rows.map((row) => row.map(renderCell).join(''));
      return `<div class="wide"><table><thead><tr>${each('th', block.columns)}</tr></thead><tbody>${each('tr', rows)}</tbody></table></div>`;
    }
  }
}

/** A cell with a sentence in it needs more room than the names beside it would leave. */
function isProse(cell: Cell): boolean {
  return cell.some((line) => line.some((span) => typeof span === 'string' && span.length > LONGEST_UNBROKEN));
}

function renderLine(line: Line, anchors: ReadonlyMap<string, string>): string {
  return line.map((span) => {
    if (typeof span === 'string') {
      return escapeMarkup(span);
    }
    if ('warning' in span) {
      return `<strong>${escapeMarkup(span.warning)}</strong>`;
    }
    const isLong = span.code.length > LONGEST_UNBROKEN && !/^[\w-]+:\w+$/.test(span.code);
    const code = `<code${isLong ? ' class="long"' : ''}>${escapeMarkup(span.code)}</code>`;
    return anchors.has(span.code) ? `<a href="#${anchors.get(span.code)}">${code}</a>` : code;
  }).join('');
}
