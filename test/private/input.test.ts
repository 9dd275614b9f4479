import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import { decodeText, readTextFile, readTextStream } from '../../src/private/text';
import { formatYaml, parseYaml, readYamlFile } from '../../src/private/yaml';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'input-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

// eslint-disable-next-line @typescript-eslint/no-require-imports -- the members of an import cannot be mocked
const v8 = require('node:v8');

describe('text', () => {
  const windows = 'a: é\r\n\r\nb: 2\r\n';
  test.each([
    ['UTF-8', Buffer.from(windows)],
    ['UTF-8 with a BOM', Buffer.from(`\uFEFF${windows}`)],
    ['UTF-16 LE', Buffer.from(`\uFEFF${windows}`, 'utf16le')],
    ['UTF-16 BE', Buffer.from(`\uFEFF${windows}`, 'utf16le').swap16()],
    ['UTF-16 LE without a BOM', Buffer.from(windows, 'utf16le')],
    ['UTF-16 BE without a BOM', Buffer.from(windows, 'utf16le').swap16()],
    ['joined files, each with a BOM', Buffer.from('\uFEFFa: é\n\n\uFEFFb: 2\n')],
    ['CR alone', Buffer.from('a: é\r\rb: 2\r')],
  ])('decodes %s', (_, bytes) => {
    expect(decodeText(bytes, 'x')).toBe('a: é\n\nb: 2\n');
  });

  test('refuses an archive', () => {
    expect(() => decodeText(Buffer.from([0x1f, 0x8b, 8, 0, 0, 0]), 'chart.tgz')).toThrow('chart.tgz: This is not text.');
  });

  test('names a file that is missing or is a folder', () => {
    expect(() => readTextFile(path.join(folder, 'absent'))).toThrow(/absent: There is no such file/);
    expect(() => readTextFile(folder)).toThrow(`${folder}: This is a folder`);
  });

  test('refuses a file over 50 MB', () => {
    const file = path.join(folder, 'large');
    fs.writeFileSync(file, '');
    fs.truncateSync(file, 50 * 1024 * 1024 + 1);
    expect(() => readTextFile(file)).toThrow(/large: The input is over the limit of 50 MB/);
  });

  test('stops reading an endless stream', async () => {
    const chunk = Buffer.alloc(1024 * 1024, 'a');
    async function* endless() {
      for (;;) { yield chunk; }
    }
    await expect(readTextStream(endless(), 'standard input')).rejects.toThrow('standard input: The input is over the limit');
  });
});

describe('YAML', () => {
  test('gives each document its line and the comments before it, and skips empty ones', () => {
    const file = path.join(folder, 'stream.yaml');
    fs.writeFileSync(file, '\uFEFFa: 1\r\n---\r\n# first\r\n---\r\n# second\r\nb: 2\r\n---\r\n', 'utf16le');
    expect(readYamlFile(file)).toEqual([
      { value: { a: 1 }, line: 1, preamble: '' },
      { value: { b: 2 }, line: 6, preamble: '---\n# first\n---\n# second\n' },
    ]);
    expect(parseYaml('', 'x')).toEqual([]);
  });

  test('reads scalars, merges and repeated keys as Kubernetes tools do', () => {
    const text = 'a: yes\nb: 0400\nc: 2024-01-02\nd: 12:30\ne: 1\ne: 2\nf: &f {g: 1}\nh: {<<: *f}';
    expect(parseYaml(text, 'x')[0].value).toEqual({ a: true, b: 256, c: '2024-01-02', d: '12:30', e: 2, f: { g: 1 }, h: { g: 1 } });
  });

  test('takes for a number only what has a digit before its exponent', () => {
    expect(parseYaml('[e2, E-1, ., 1e2, .5, -1.5, .inf]', 'x')[0].value).toEqual(['e2', 'E-1', '.', 100, 0.5, -1.5, Infinity]);
  });

  test('takes lines in quotes and brackets that are indented too little, as Kubernetes tools do', () => {
    const text = 'a:\n  b: \'one\n  two\'\n  c: [\n"x",\n  {y1: z}\n]\n  d: |\n    text\n---\ne: 1';
    expect(parseYaml(text, 'x')).toMatchObject([{ value: { a: { b: 'one two', c: ['x', { y1: 'z' }], d: 'text\n' } } }, { value: { e: 1 }, line: 11 }]);
  });

  test.each([
    ['a:\n  b: "SECRET\n  c: 1\n  d: 2\n', 2],
    ['a:\n  b: [SECRET\n  c: 1\n---\nd: [1]\n', 3],
    ['a: 1\n---\nb: 1\n c: SECRET\n', 3],
    ['a: 1\n---\nb: *SECRET\n', 3],
    ['a: &a 1\nb: *a\nhosts:\n  - *.SECRET.com\n', 4],
    ['a: 1\nb: |SECRET\n', 2],
  ])('names the file and line of %j without quoting it', (text, line) => {
    expect(() => parseYaml(text, 'x.yaml')).toThrow(new RegExp(`^x.yaml:${line}: This is not valid YAML: (?!.*SECRET).*$`));
  });

  const bomb = (seed: string) => [`k0: &k0 ${seed}`, ...Array.from({ length: 12 }, (_, i) => `k${i + 1}: &k${i + 1} [${Array(9).fill(`*k${i}`)}]`)].join('\n');
  test.each([['an alias bomb', bomb('[x]')], ['a cycle', 'a: &a [*a]']])('refuses %s', (_, text) => {
    expect(() => parseYaml(text, 'x')).toThrow('x:1: The aliases in this document expand too far');
  });

  test('refuses a bomb of empty lists', () => {
    expect(() => parseYaml(bomb('[]'), 'x')).toThrow('x:1: The aliases in this document expand too far');
  });

  test('refuses nesting that would overflow the stack', () => {
    expect(() => parseYaml(`a: 1\nb: ${'['.repeat(100_000)}`, 'x')).toThrow('x:2: The values are nested over 300 deep');
  });

  test('refuses more aliases than it can look up quickly', () => {
    expect(() => parseYaml(`a: [&b 1${',*b'.repeat(20_001)}]`, 'f')).toThrow('over the limit of 20000 aliases');
  });

  test.each([
    ['a dense document', `a: [${'1,'.repeat(2 ** 14)}]`],
    ['a long quoted text', `a: "${'b'.repeat(2 ** 18)}"`],
    ['long texts in many documents', `---\n${'b'.repeat(2 ** 17)}\n`.repeat(30)],
  ])('reads %s only if the heap can hold it', (_, text) => {
    expect(parseYaml(text, 'f')).not.toEqual([]);
    const small = { ...v8.getHeapStatistics(), heap_size_limit: 64 * 2 ** 20 };
    jest.spyOn(v8, 'getHeapStatistics').mockReturnValueOnce(small);
    expect(() => parseYaml(text, 'f')).toThrow('over the limit for a heap of 64 MB');
  });

  test('writes control characters as escapes', () => {
    const value = { 'k\u202e': ['a\x9b31m', 'b\x85', '\u2066c', 'd\ne', 'f\x1b'] };
    expect(formatYaml([value])).toMatch(/^[ -~\n]*$/);
    expect(parseYaml(formatYaml([value]), 'f')[0].value).toEqual(value);
  });

  test('writes text so that it stays text', () => {
    const names = ['on', 'no', '0400', '0o7', '1e3', '*', '', 'a: b', 'a\n---\nb', '12:30'];
    const text = formatYaml([{ names }, { first: names, second: names }]);
    expect(parseYaml(text, 'x').map((document) => document.value)).toEqual([{ names }, { first: names, second: names }]);
    expect(text).not.toContain('&');
  });
});
