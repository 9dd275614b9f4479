import { execFileSync } from 'node:child_process';
import { shellCommand } from '../../src/private/shell';

test('the shell hands each word on as it was, and the command is printable', () => {
  const words = ['--key=a,b', '', 'a b', 'it\'s', '$(echo a)', '`a`', '"', '\\', '*', '~', '=a', '!a', '{a,b}', 'a;b', '#', 'a\n\'\\b', '\x1b[31m'];
  const command = shellCommand('printf', '%s\\0', ...words);
  expect(command).toMatch(/^printf '%s\\0' --key=a,b [ -~]*$/);
  expect(execFileSync('bash', ['-c', command], { encoding: 'utf8' }).split('\0').slice(0, -1)).toEqual(words);
});
