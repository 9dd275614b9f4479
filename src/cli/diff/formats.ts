import { Comparison } from './change';
import { describeUncompared, Line, reviewSections, summaryOf } from './review';
import { Io } from '../command';
import { painter, printable, toJson, warn } from '../terminal';

const STYLES = { title: 'bold', wider: 'red', narrower: 'green', doubt: 'yellow' } as const;

/** Each gives what goes to standard output. */
export const FORMATS = {
  text: toText,
  markdown: toMarkdown,
  json: toJson,
};

function toText(comparison: Comparison, io: Io): string {
  comparison.warnings.forEach((warning) => warn(io.stderr, warning));
  const paint = painter(io.stdout);
  const sections = [...reviewSections(comparison).map(({ lines }) => lines), describeUncompared(comparison.uncompared)]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(({ text, tone }) => paint(text, tone && STYLES[tone])).join('\n'));
  return `${[...sections, summaryOf(comparison)].join('\n\n')}\n`;
}

/** For a comment on a pull request. All of the users' text is inside code blocks, where it can be no markup and mentions nobody. */
function toMarkdown(comparison: Comparison): string {
  const sections = reviewSections(comparison);
  const holders = (widens: boolean): Line[] => sections.filter((section) => section.widens === widens)
    .flatMap(({ lines }, index) => (index === 0 ? lines : [{ text: '' }, ...lines]));
  const part = (heading: string, lines: readonly Line[]): string[] => (lines.length > 0 ? [`### ${heading}`, codeBlock(lines)] : []);
  return `${[
    '## Changes in permissions',
    `**${summaryOf(comparison)}**`,
    ...part('Warnings', comparison.warnings.map((warning) => ({ text: `! ${warning}`, tone: 'doubt' }))),
    ...part('Widened', holders(true)),
    ...part('Not widened', holders(false)),
    ...part('Not compared', describeUncompared(comparison.uncompared).slice(1)),
  ].join('\n\n')}\n`;
}

/** A `diff` block colours a line by its first character, so the signs move there and nothing else may stand there. */
function codeBlock(lines: readonly Line[]): string {
  const body = lines.map(({ text, tone }) => `${tone === 'title' ? '# ' : ''}${printable(text).replace(/^ {2}/, '')}`).join('\n');
  const fence = '`'.repeat((body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}diff\n${body}\n${fence}`;
}
