import { run } from './run';
import { ExitCode, readInputs, Subcommand } from '../../src/cli/command';
import { main } from '../../src/cli/main';

const echo: Subcommand = {
  name: 'echo',
  configure: (command) => command.description('print the input').argument('[files...]').option('--fail'),
  async run(command, io) {
    (await readInputs(command.args, io)).forEach((input) => io.stdout.write(`${input.source}=${input.text}`));
    return command.opts().fail ? ExitCode.FAILED : ExitCode.DONE;
  },
};

test.each([[['--help']], [['echo', '--help']]])('%j describes the subcommand and the exit codes', async (args) => {
  const result = await run(args, '', [echo]);
  expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  expect(result.stdout).toMatch(/print the input[^]*2 {2}bad input or usage/);
});

test('--version prints the version', async () => {
  expect(await run(['--version'])).toEqual({ exitCode: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\S*\n$/), stderr: '' });
});

test('no subcommand is a usage error that shows the help', async () => {
  expect(await run([], '', [echo])).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringContaining('Usage: cdk-k8s-least-privilege') });
});

test('a subcommand reads decoded standard input and chooses the exit code', async () => {
  expect(await run(['echo', '--fail'], Buffer.from('\uFEFFa\r\n', 'utf16le'), [echo])).toEqual({ exitCode: 1, stdout: 'standard input=a\n', stderr: '' });
});

test.each([
  [['ecko'], "error: unknown command 'ecko' (Did you mean echo?)\n"],
  [['echo', '--nothing'], "error: unknown option '--nothing'\n"],
  [['echo', 'no\nsuch'], 'error: no such: There is no such file.\n'],
  [['echo'], 'error: standard input: Nothing is piped in. Pipe the input to the command, or name a file.\n'],
])('%j is refused in one line', async (args, stderr) => {
  expect(await run(args, undefined, [echo])).toEqual({ exitCode: 2, stdout: '', stderr });
});

test('no subcommand can print a control character, and JSON keeps its meaning', async () => {
  const text = 'a\x1b[31m\x9b\u202e\x07b';
  expect((await run(['echo'], text, [echo])).stdout).toBe('standard input=a\\u001b[31m\\u009b\\u202e\\u0007b');
  expect(JSON.parse((await run(['echo'], JSON.stringify(text), [echo])).stdout.split('=')[1])).toBe(text);
});

test('Ctrl-C ends a stream that is still open, and keeps what it gave', async () => {
  const interrupt = new AbortController();
  let stdout = '';
  async function* following() {
    yield Buffer.from('is not authorized to perform: kms:Decrypt');
    interrupt.abort();
    await new Promise(() => {});
  }
  const write = (text: string) => stdout += text;
  const io = { stdin: following(), stdout: { write }, stderr: { write() {} }, catchInterrupt: () => interrupt.signal };
  expect(await main(['explain'], io)).toBe(130);
  expect(stdout).toContain('Refused: kms:Decrypt');
});

test('explain skips an empty file among others, with a warning', async () => {
  expect(await run(['explain', '/dev/null', '-'], 'is not authorized to perform: kms:Decrypt'))
    .toEqual({ exitCode: 0, stdout: expect.stringContaining('kms:Decrypt'), stderr: 'warning: /dev/null: It is empty.\n' });
});

test('the command does not load the CDK', async () => {
  await jest.isolateModulesAsync(async () => {
    jest.doMock('aws-cdk-lib', () => { throw new Error('aws-cdk-lib was loaded'); });
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const fresh: typeof import('./run') = require('./run');
    expect(await fresh.run(['explain'], 'is not authorized to perform: kms:Decrypt')).toMatchObject({ exitCode: 0, stderr: '' });
  });
});
