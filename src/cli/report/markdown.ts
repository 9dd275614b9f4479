import { Block, Line, linkLines } from './blocks';
import { printable } from '../terminal';

/** GitHub-flavoured Markdown. */
export function toMarkdown(blocks: readonly Block[]): string {
  return `${blocks.map(renderBlock).join('\n\n')}\n`;
}

function renderBlock(block: Block): string {
  switch (block.type) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${escape(block.text)}`;
    case 'paragraph':
      return renderLine(block.line);
    case 'list':
      return block.items.map((item) => `- ${renderLine(item)}`).join('\n');
    case 'links':
      return renderBlock({ type: 'list', items: linkLines(block.links) });
    case 'table':
      // A pipe ends a cell even inside code.
      return [
        block.columns,
        block.columns.map(() => '---'),
        ...block.rows.map((row) => row.map((cell) => cell.map(renderLine).join('<br>').replace(/\|/g, '\\|'))),
      ].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  }
}

function renderLine(line: Line): string {
  return line.map((span) => (typeof span === 'string' ? escape(span) : 'code' in span ? inlineCode(printable(span.code)) : `**${escape(span.warning)}**`)).join('');
}

function escape(text: string): string {
  return printable(text).replace(/[\\`*_[\]~#$]/g, '\\$&').replace(/&/g, '&amp;').replace(/</g, '&lt;');
}

function inlineCode(text: string): string {
  // Some renderers would end a table's cell there, and read the rest of the name as markup.
  if (text.includes('\\|')) {
    return escape(text);
  }
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 || text === '' ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}
