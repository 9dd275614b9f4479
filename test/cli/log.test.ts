import * as fs from 'node:fs';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { run } from './run';
import { ACCOUNT, decoded, denied, ec2Arn, findingIn, findingsIn, SAMPLES, scratch, session } from './samples';
import { Denials, MAX_GROUPS } from '../../src/cli/log/log';
import { MAX_RECORD_LENGTH } from '../../src/cli/log/records';
import { main } from '../../src/cli/main';
import { formatYaml } from '../../src/private/yaml';

const newFolder = scratch();
const CALLER = session('alpha-karpenter');
const INSTANCE = ec2Arn('instance/i-0123456789abcdef0');
const MESSAGE = denied(CALLER, 'ec2:TerminateInstances', INSTANCE);
const FACTS = { action: 'ec2:TerminateInstances', resource: INSTANCE, principal: CALLER, count: 1 };
const SEEDED = { seed: 20260101, numRuns: 150 };

const factsIn = async (log: string | Buffer) => (await findingsIn(log)).map(({ advice: _, ...facts }) => facts);
const eachLine = (text: string, change: (line: string) => string) => text.split('\n').map(change).join('\n');
const hardWrap = (text: string, width: number) => eachLine(text, (line) => line.match(new RegExp(`.{1,${width}}`, 'g'))?.join('\n') ?? '');
const wordWrap = (text: string, width: number, margin = '') => eachLine(text, (line) => (
  line.replace(new RegExp(`(?![^\\n]{1,${width}}$)([^\\n]{1,${width}}|\\S+) `, 'g'), `$1\n${margin}`)
));

async function groupsIn(chunks: Uint8Array[]) {
  const denials = new Denials();
  await denials.read(Readable.from(chunks), 'log');
  return denials.groups;
}

function event(eventName: string, more: object, service = 'ec2') {
  return {
    eventVersion: '1.10',
    userIdentity: { type: 'AssumedRole', arn: CALLER, sessionContext: { sessionIssuer: { arn: `arn:aws:iam::${ACCOUNT}:role/alpha-karpenter` } } },
    eventSource: `${service}.amazonaws.com`,
    eventName,
    resources: [{ type: 'a "}" in text' }, { type: 'b' }],
    ...more,
  };
}

describe('the same denial, however it is written', () => {
  const v2 = `operation error EC2: TerminateInstances, https response error StatusCode: 403, RequestID: 1, api error UnauthorizedOperation: You are not authorized to perform this operation. ${MESSAGE}.`;
  test.each([
    ['the SDK for Go, v1', `UnauthorizedOperation: You are not authorized to perform this operation. ${MESSAGE}.\n\tstatus code: 403, request id: 1`],
    ['the SDK for Go, v2', v2],
    ['the CLI', `\nAn error occurred (UnauthorizedOperation) when calling the TerminateInstances operation: ${MESSAGE}`],
    ['the SDK for Java', `Ec2Exception: ${MESSAGE} (Service: Ec2; Status Code: 403;\n Error Code: UnauthorizedOperation; Request ID: 1)`],
    ['klog', `E0101 00:00:00.000000       1 controller.go:329] "Reconciler error" err=<\n\t${v2}\n > controller="nodeclaim"`],
    ['logfmt', `time="2025-01-01T00:00:00Z" level=error msg=${JSON.stringify(`${v2}\n`)} controller=nodeclaim`],
    ['JSON that repeats the error', JSON.stringify({ error: v2, errorVerbose: `${v2}\nmain.go:1` })],
    ['JSON in JSON in JSON', JSON.stringify({ message: JSON.stringify({ log: JSON.stringify({ error: `${v2}\n` }) }) })],
    ['JSON with escaped slashes', JSON.stringify({ error: v2 }).replace(/\//g, '\\/')],
    ['a quoted resource', denied(CALLER, 'ec2:TerminateInstances', `"${INSTANCE}"`)],
    ['an event', `LAST SEEN   TYPE      REASON   OBJECT        MESSAGE\n4m36s       Warning   Failed   nodeclaim/a   ${v2}`],
    ['folded YAML', `status:\n  message: '${wordWrap(v2, 70, '    ')}'\n  reason: Failed`],
    ['Terraform', `╷\n│ Error: ${wordWrap(v2, 76, '│ ')}\n│\n╵`],
    ['CSV', `"2025-01-01","{""error"":""${v2}""}"`],
    ['grep\'s colours', MESSAGE.replace('authorized', '\x1b[01;31m\x1b[Kauthor\x1b[m\x1b[Kized')],
    ['escaped colours', JSON.stringify({ log: MESSAGE.replace(INSTANCE, `\x1b[1m${INSTANCE}\x1b[0m`) })],
    ['a decoded message', JSON.stringify(decoded(CALLER, 'TerminateInstances', INSTANCE, {}), undefined, 2)],
    ['a decoded message with its keys in another order', JSON.stringify(decoded(CALLER, FACTS.action, INSTANCE, {}), ['context', 'resource', 'principal', 'arn', 'action', 'explicitDeny'])],
    ['the output of the decode command', JSON.stringify({ DecodedMessage: JSON.stringify(decoded(CALLER, FACTS.action, INSTANCE, {})) }, undefined, 4)],
    ['an error followed by its decoded message', `Error: ${v2} Authorization failure message: '${JSON.stringify(decoded(CALLER, FACTS.action, INSTANCE, {}))}'`],
  ])('%s', async (_, log) => {
    expect(await findingIn(log)).toMatchObject(FACTS);
  });
});

describe('every sample reads the same', () => {
  test.each<[string, (log: string) => string | Buffer]>([
    ['with CRLF', (log) => `${log}\n`.replace(/\n/g, '\r\n')],
    ['with CR alone', (log) => `INFO\n${log}\n`.replace(/\n/g, '\r')],
    ['with a byte order mark', (log) => `\uFEFF${log}`],
    ['in UTF-16', (log) => Buffer.from(`\uFEFF${log}`, 'utf16le')],
    ['in big-endian UTF-16 without a mark', (log) => Buffer.from(log, 'utf16le').swap16()],
    ['in gzip', (log) => gzipSync(log)],
    ['coloured', (log) => eachLine(log, (line) => `\x1b[31m${line}\x1b[0m`)],
    ['as a JSON string', (log) => JSON.stringify({ log, stream: 'stderr' })],
    ['quoted in a reply', (log) => eachLine(log, (line) => `> ${line}`)],
    ['among other lines', (log) => `I0101 00:00:00.0 1 a.go:1] started\n${log}\nI0101 00:00:01.0 1 a.go:2] retrying`],
    ...[60, 80, 120].map((width): [string, (log: string) => string] => [`wrapped between words at ${width}`, (log) => wordWrap(log, width)]),
    ...[60, 80, 100, 120, 157].map((width): [string, (log: string) => string] => [`wrapped by a terminal at ${width}`, (log) => hardWrap(log, width)]),
  ])('%s', async (_, change) => {
    for (const { id, log } of SAMPLES) {
      expect({ id, facts: await factsIn(change(log)) }).toEqual({ id, facts: await factsIn(log) });
    }
  });

  test('when all are pasted one after another', async () => {
    const alone = (await Promise.all(SAMPLES.map(({ log }) => factsIn(log)))).flat();
    const together = await factsIn(SAMPLES.map(({ log }) => log).join('\n'));
    expect(together.reduce((sum, { count }) => sum + count, 0)).toBe(SAMPLES.length);
    expect(new Set(together.map(({ action, cause }) => `${action} ${cause}`))).toEqual(new Set(alone.map(({ action, cause }) => `${action} ${cause}`)));
  });

  test('three times over, with a count of three', async () => {
    for (const { id, log } of SAMPLES) {
      expect({ id, facts: await factsIn([log, log, log].join('\n')) }).toEqual({ id, facts: [{ ...(await factsIn(log))[0], count: 3 }] });
    }
  });
});

describe('a message that names no action', () => {
  test.each([
    ['operation error EC2: CreateVolume, https response error StatusCode: 403, api error UnauthorizedOperation: no', 'ec2:CreateVolume'],
    ['operation error Elastic Load Balancing v2: CreateRule, api error AccessDenied: no', 'elasticloadbalancing:CreateRule'],
    ['operation error Resource Groups Tagging API: GetResources, api error AccessDeniedException: no', 'tag:GetResources'],
    ['operation error S3: HeadObject, https response error StatusCode: 403, api error Forbidden: Forbidden', 's3:GetObject'],
    ['An error occurred (AccessDenied) when calling the ListObjectsV2 operation: Access Denied', 's3:ListBucket'],
    ['An error occurred (403) when calling the HeadBucket operation: Forbidden', 's3:ListBucket'],
    ['API: ec2:RunInstances You are not authorized to perform this operation.', 'ec2:RunInstances'],
    ['operation error EC2: DescribeImages, get identity: operation error STS: AssumeRole, api error AccessDenied: no', 'sts:AssumeRole'],
    ['{"action":"iam:GetRole","level":"warning","msg":"Action not allowed with tested creds"}', 'iam:GetRole'],
  ])('%s', async (log, action) => {
    expect(await findingIn(log)).toMatchObject({ action });
  });
});

describe('CloudTrail', () => {
  const events = [
    event('DescribeInstances', { requestParameters: { filter: 'AccessDenied' } }),
    event('TerminateInstances', { errorCode: 'Client.UnauthorizedOperation', errorMessage: MESSAGE }),
    event('RunInstances', { errorCode: 'Client.DryRunOperation', errorMessage: 'Request would have succeeded' }),
    event('PutBucketPolicy', { errorCode: 'AccessDenied', errorMessage: 'Access Denied' }, 's3'),
  ];
  const lookup = { Events: events.map((each) => ({ EventName: each.eventName, CloudTrailEvent: JSON.stringify(each) })) };
  const texts = events.map((each) => JSON.stringify(each));
  const table = (separator: string) => [
    ['errorcode', 'errormessage', 'eventname', 'useridentity', 'eventsource', 'requestparameters'],
    ...events.map((each: any) => [
      each.errorCode, each.errorMessage, each.eventName, `{type=AssumedRole, arn=${CALLER}}`, each.eventSource, JSON.stringify(each.requestParameters),
    ]),
  ].map((cells) => `${cells.map((cell) => `"${(cell ?? '').replaceAll('"', '""')}"`).join(separator)}\n`).join('');

  test('the console\'s table names the user, and a damaged row loses no other', async () => {
    const rows = ['User name,Event source,Event name,Error code', 'bob,s3.amazonaws.com,CreateBucket,AccessDenied', 'cut,s3', 'carol,sqs.amazonaws.com,DeleteQueue,AccessDenied'];
    const { stdout, stderr } = await run(['explain', '--json'], rows.join('\n'));
    expect(JSON.parse(stdout).findings).toMatchObject([{ action: 's3:CreateBucket', principal: 'bob' }, { action: 'sqs:DeleteQueue', principal: 'carol' }]);
    expect(stderr).toContain('A row of the table is cut short');
  });

  test('a table without errors says that it cannot show any', async () => {
    expect((await run(['explain'], 'Event source,Event name\ns3.amazonaws.com,CreateBucket\n')).stderr).toContain('no column for the error code');
  });

  test.each([
    ['rows without a header, whose error comes first', 'ok,ec2.amazonaws.com,DescribeVpcs\nAccessDenied,s3.amazonaws.com,CreateBucket\n'],
    ['members without their braces', '"eventName": "DescribeVpcs",\n"eventName": "CreateBucket",\n"errorCode": "AccessDenied"'],
    ['a sorted event that ends before its name', `${JSON.stringify(event('DescribeVpcs', {}))},{"errorCode":"AccessDenied","ev`],
  ])('%s never blame a call that succeeded', async (_, log) => {
    expect((await findingIn(log)).action).not.toBe('ec2:DescribeVpcs');
  });

  test.each<[string, string | Buffer]>([
    ['a file', JSON.stringify({ Records: events })],
    ['a compressed file', gzipSync(JSON.stringify({ Records: events }))],
    ['two compressed files end to end', Buffer.concat([events.slice(0, 2), events.slice(2)].map((Records) => gzipSync(JSON.stringify({ Records }))))],
    ['an indented file', JSON.stringify({ Records: events }, undefined, 4)],
    ['a file that is cut short', JSON.stringify({ Records: events }).slice(0, -4)],
    ['a list', JSON.stringify(events, undefined, 2)],
    ['an event to a line', events.map((each) => JSON.stringify(each)).join('\n')],
    ['indented events', events.map((each) => JSON.stringify(each, undefined, 2)).join('\n')],
    ['the output of lookup-events', JSON.stringify(lookup, undefined, 4)],
    ['the same as YAML', formatYaml([lookup])],
    ['the same as text', texts.map((text) => `EVENTS\tASIAEXAMPLE\t${text}\t1\n`).join('')],
    ['a query for its events', JSON.stringify(texts, undefined, 4)],
    ['the same as text, on one line', texts.join('\t')],
    ['the same, cut short at both ends', texts.join('\t').slice(60, -2)],
    ['events as YAML', formatYaml([{ Records: events }])],
    ['events from CloudWatch Logs', texts.map((text) => `2026-01-01T00:00:00Z stream ${text}`).join('\n')],
    ['events from EventBridge', events.map((detail) => JSON.stringify({ 'detail-type': 'AWS API Call via CloudTrail', detail })).join('')],
    ['a table from Athena', table(',')],
    ['a table with semicolons, under a title', `Events\n\n${table(';')}`],
    ['a table with tabs', table('\t')],
  ])('%s', async (_, log) => {
    expect(await findingsIn(log)).toMatchObject([FACTS, { action: 's3:PutBucketPolicy', principal: CALLER, count: 1 }]);
  });

  test('a file on one line may be larger than a record', async () => {
    const log = JSON.stringify({ Records: Array(2000).fill(events).flat() });
    expect(log.length).toBeGreaterThan(2 * MAX_RECORD_LENGTH);
    expect(await findingsIn(log)).toMatchObject([{ count: 2000 }, { count: 2000 }]);
  });

  test('a call that a service made in the caller\'s name', async () => {
    const userIdentity = { arn: CALLER, invokedBy: 'elasticloadbalancing.amazonaws.com' };
    expect(await findingIn(JSON.stringify(event('DescribeSubnets', { userIdentity, errorCode: 'Client.UnauthorizedOperation' }))))
      .toMatchObject({ action: 'ec2:DescribeSubnets', cause: 'hidden-dependency' });
  });

  test('a refused web identity gives the service account and the role', async () => {
    const [userName, roleArn] = ['system:serviceaccount:karpenter:karpenter', `arn:aws:iam::${ACCOUNT}:role/alpha-karpenter`];
    const fields = { userIdentity: { userName }, errorCode: 'AccessDenied', errorMessage: 'An unknown error occurred', requestParameters: { roleArn } };
    expect(await findingIn(JSON.stringify(event('AssumeRoleWithWebIdentity', fields, 'sts'))))
      .toMatchObject({ cause: 'trust', principal: userName, resource: roleArn });
  });
});

describe('grouping', () => {
  test('sessions of one role are one finding, and the most frequent comes first', async () => {
    const log = [denied(CALLER, 'ec2:DescribeImages'), ...['1', '2', '3'].map((name) => denied(session('alpha-karpenter', name), 'pricing:GetProducts'))];
    expect(await findingsIn(log.join('\n'))).toMatchObject([{ action: 'pricing:GetProducts', count: 3 }, { action: 'ec2:DescribeImages', count: 1 }]);
  });

  test('text shows resources with the same advice once, and JSON shows each', async () => {
    const log = ['i-1', 'i-2', 'i-2'].map((id) => denied(CALLER, FACTS.action, ec2Arn(`instance/${id}`))).join('\n');
    expect(await findingsIn(log)).toMatchObject([{ count: 2 }, { count: 1 }]);
    expect((await run(['explain'], log)).stdout).toMatch(/^Refused: ec2:TerminateInstances \(3 times\)\n.*i-2, and 1 more\n(?![^]*Refused)/);
  });

  test('the number of groups is bounded, and no denial goes uncounted', async () => {
    const log = Array.from({ length: MAX_GROUPS + 50 }, (_, id) => denied(CALLER, FACTS.action, ec2Arn(`instance/i-${id}`))).join('\n');
    const { stdout, stderr } = await run(['explain', '--json'], log);
    expect(JSON.parse(stdout).findings).toHaveLength(MAX_GROUPS + 1);
    expect(JSON.parse(stdout).findings[0]).toMatchObject({ resource: null, count: 50 });
    expect(stderr).toMatch(/^warning: There are over 1000 different denials[^\n]*\n$/);
  });

  test('several files add up', async () => {
    const files = ['a.log', 'b.log.gz'].map((name) => path.join(newFolder(), name));
    fs.writeFileSync(files[0], MESSAGE);
    fs.writeFileSync(files[1], gzipSync(MESSAGE));
    expect(await findingIn(MESSAGE, ...files, '-')).toMatchObject({ count: 3 });
  });
});

describe('input without an answer', () => {
  test.each([
    'ERROR 1045 (28000): Access denied for user \'root\'@\'localhost\'',
    'pods "a" is forbidden: exceeded quota: compute, requested: cpu=1',
    'Warning: would violate PodSecurity "restricted:latest": privileged',
    'Role admin is not authorized to access this resource',
    'operation error EC2: DeleteVolume, api error InvalidVolume.NotFound: The volume does not exist.',
    JSON.stringify(decoded(CALLER, FACTS.action, INSTANCE, {}, { allowed: true })),
    '{"Records":[{"eventVersion":"1.',
  ])('%s is no denial', async (log) => {
    expect(await findingsIn(log)).toEqual([]);
    expect((await run(['explain'], log)).stdout).toMatch(/^No denial found[^\n]*\n$/);
  });

  test.each<[string, string[], string | Buffer, RegExp]>([
    ['nothing', [], '', /standard input: It is empty/],
    ['white space', [], ' \r\n', /It is empty/],
    ['binary data', [], Buffer.from(Array.from({ length: 5000 }, (_, index) => (index * 167 + 3) % 256)), /not text/],
    ['zeros', [], Buffer.alloc(100), /not text/],
    ['gzip that is cut short', [], gzipSync(MESSAGE).subarray(0, 30), /gzip data is cut short/],
    ['a file that is not there', ['no-such.log'], '', /no-such.log: There is no such file/],
    ['a folder', [__dirname], '', /This is a folder/],
  ])('%s is refused in one line', async (_, args, stdin, message) => {
    const { exitCode, stdout, stderr } = await run(['explain', ...args], stdin);
    expect({ exitCode, stdout }).toEqual({ exitCode: 2, stdout: '' });
    expect(stderr).toMatch(/^error: [^\n]+\n$/);
    expect(stderr).toMatch(message);
  });

  test('gzip that is cut short gives what it has, with a warning', async () => {
    const { exitCode, stdout, stderr } = await run(['explain'], gzipSync(`${MESSAGE}\n`.repeat(5)).subarray(0, -6));
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: expect.stringContaining('(5 times)') });
    expect(stderr).toMatch(/^warning: standard input: The gzip data is cut short[^\n]*\n$/);
  });

  test('a line over the limit is read in pieces, with a warning', async () => {
    const { stdout, stderr } = await run(['explain'], `${'x'.repeat(MAX_RECORD_LENGTH + 5)} ${MESSAGE}`);
    expect(stdout).toContain(FACTS.action);
    expect(stderr).toContain(`over ${MAX_RECORD_LENGTH} characters`);
  });
});

describe('a terminal', () => {
  async function onTerminal(log: Buffer[]) {
    const output = { stdout: '', stderr: '' };
    const stream = (name: keyof typeof output) => ({ isTTY: true, write: (text: string) => output[name] += text });
    const environment = jest.replaceProperty(process, 'env', { TERM: 'xterm' });
    await main(['explain'], { stdin: Readable.from(log), stdout: stream('stdout'), stderr: stream('stderr') });
    environment.restore();
    return output;
  }

  test('gets colour, and a pipe does not', async () => {
    expect((await onTerminal([Buffer.from(MESSAGE)])).stdout).toContain('\x1b[1mRefused');
    expect((await run(['explain'], MESSAGE)).stdout).not.toContain('\x1b');
  });

  test('gets progress, which is cleared at the end', async () => {
    const megabyte = Buffer.from(`INFO ${'.'.repeat(1018)}\n`.repeat(1024));
    expect((await onTerminal(Array(17).fill(megabyte))).stderr).toBe('\r\x1b[KRead 16 MB\r\x1b[K');
  });

  test('is sent no control characters from the log', async () => {
    expect((await run(['explain'], denied(CALLER, 's3:GetObject', 'arn:aws:s3:::a/\x1b]0;title\x07'))).stdout).not.toMatch(/[\x07\x1b]/);
  });
});

describe('properties', () => {
  const sample = fc.constantFrom(...SAMPLES.map(({ log }) => log));
  const fragment = fc.tuple(sample, fc.nat(600), fc.nat(300)).map(([log, start, length]) => log.slice(start, start + length));
  const noise = fc.array(fc.oneof(fragment, fc.constantFrom('\n', '\r\n', '{', '}', '[', ']', '"', '\\', '{"Records":[', '\n\n'), fc.string({ unit: 'grapheme' })));

  test('how the bytes arrive changes nothing', () => fc.assert(fc.asyncProperty(
    noise, fc.integer({ min: 1, max: 200 }), fc.constantFrom<BufferEncoding>('utf8', 'utf16le'),
    async (parts, size, encoding) => {
      // The first piece is gathered whole, so the text under test comes after it.
      const bytes = Buffer.from(`${'INFO é\n'.repeat(700)}${parts.join('')}`, encoding);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
      expect(await groupsIn(chunks)).toEqual(await groupsIn([bytes]));
    },
  ), { ...SEEDED, numRuns: 60 }));

  test('any text gives well-formed findings without a wildcard in the advice', () => fc.assert(fc.asyncProperty(noise, async (parts) => {
    for (const finding of await findingsIn(`INFO this line is here so that the input is text\n${parts.join('')}`)) {
      expect(Object.keys(finding)).toEqual(['action', 'resource', 'principal', 'cause', 'advice', 'count']);
      expect(finding.advice).not.toMatch(/undefined|\*/);
    }
  }), SEEDED));

  test('any bytes give an answer or one line', () => fc.assert(fc.asyncProperty(fc.uint8Array(), fc.boolean(), async (bytes, asGzip) => {
    const { exitCode, stderr } = await run(['explain'], Buffer.from([...asGzip ? [0x1f, 0x8b] : [], ...bytes]));
    expect(stderr).toMatch(exitCode === 0 ? /^$/ : /^error: standard input: [^\n]+\n$/);
  }), SEEDED));

  test('a message survives a terminal of any width', () => fc.assert(fc.asyncProperty(fc.integer({ min: 30, max: 260 }), async (width) => {
    expect(await findingIn(hardWrap(`E0101 00:00:00.0 1 a.go:1] AccessDenied: ${MESSAGE}`, width))).toMatchObject(FACTS);
  }), SEEDED));

  test('a message that is cut short never gets a wrong cause', () => fc.assert(fc.asyncProperty(fc.nat(400), async (length) => {
    const log = `INFO ${denied(CALLER, FACTS.action, INSTANCE, 'with an explicit deny in a service control policy').slice(0, length)}`;
    for (const { cause } of await findingsIn(log)) {
      expect(['unknown', 'explicit-deny', 'scp']).toContain(cause);
    }
  }), SEEDED));
});
