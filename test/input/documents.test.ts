import * as fs from 'node:fs';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { actionFor } from '../../src/input/cloudtrail/actions';
import { parseCell } from '../../src/input/cloudtrail/cells';
import { eventsIn } from '../../src/input/cloudtrail/containers';
import { TrailEvent } from '../../src/input/cloudtrail/event';
import { readDocuments, streamReaderFor } from '../../src/input/documents';
import { filesAt } from '../../src/input/files';
import { JsonStream } from '../../src/input/json-stream';
import { scratch } from '../cli/samples';
import { asCaller, event, failed, tagging } from '../preflight/events';
import { athena, FORMS } from '../preflight/forms';

const EVENTS = [
  event('ec2:CreateSecurityGroup', { groupDescription: '[k8s] Shared, "é" {group}', ...tagging({ a: 'b, c=d\\' }, 'security-group') }, { groupId: 'sg-1' }),
  event('kms:Decrypt', null, null, asCaller('ec2.amazonaws.com'), failed('AccessDenied'), { resources: [{ accountId: '1', ARN: 'arn:aws:kms:r:1:key/k' }] }),
];

async function read(content: string | Buffer, size = 64 * 1024) {
  const bytes = Buffer.from(content as string);
  const documents: unknown[] = [];
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
  const error = await readDocuments(Readable.from(chunks), 'file', (document) => documents.push(document)).catch((thrown) => thrown.message);
  return { documents, error };
}

const essence = ({ id, time, source, name, region, caller, errorCode, request, response, resources }: TrailEvent) => (
  { id, time, source, name, region, caller, errorCode, request, response, resources }
);

describe('events', () => {
  test.each(Object.keys(FORMS))('are the same from %s', async (form) => {
    const { documents, error } = await read(FORMS[form](EVENTS), 7);
    expect(error).toBeUndefined();
    expect(documents.flatMap((document) => eventsIn(document)!).map(essence)).toEqual(eventsIn(EVENTS)!.map(essence));
  });

  test('have their caller, time and resources', () => {
    expect(eventsIn({ ...EVENTS[1], eventTime: '2026-11-17 10:00:00.000+01:00' })).toEqual([expect.objectContaining({
      time: Date.UTC(2026, 10, 17, 9),
      caller: { type: 'AssumedRole', arn: expect.stringContaining('assumed-role/old-role/'), roleArn: expect.stringContaining('role/eks/old-role'), invokedBy: 'ec2.amazonaws.com' },
      resources: ['arn:aws:kms:r:1:key/k'],
      resourceAccount: '1',
    })]);
  });

  test('have no time where the day is ambiguous', () => expect(eventsIn({ ...EVENTS[0], eventTime: '01/02/2026 09:00' })![0].time).toBeNaN());

  test.each([[{ digestStartTime: 't', logFiles: [] }], [{ Records: [] }], [{ hashSignature: 'a', files: [] }]])('are none in %j', (value) => {
    expect(eventsIn(value)).toEqual([]);
  });

  test.each([[{ apiVersion: 'v1', kind: 'ConfigMap', data: '[]' }], [{ Volumes: [] }], [{ events: [{ message: 'started' }] }], ['H4sIbroken'], [7], [null]])('are not in %j', (value) => {
    expect(eventsIn(value)).toBeUndefined();
  });
});

describe('a stream of JSON', () => {
  test('gives what JSON.parse does, wherever it is cut', () => {
    fc.assert(fc.property(fc.array(fc.jsonValue(), { maxLength: 4 }), fc.integer({ min: 1, max: 9 }), fc.nat(2), (list, size, indent) => {
      const text = JSON.stringify({ a: '"Records":[', Records: list, b: list }, undefined, indent);
      const values: unknown[] = [];
      const stream = new JsonStream('file', (value) => values.push(value));
      for (let index = 0; index < text.length; index += size) {
        stream.write(text.slice(index, index + size));
      }
      stream.end();
      expect(values).toEqual([...JSON.parse(text).Records, { ...JSON.parse(text), Records: [] }]);
    }), { seed: 1, numRuns: 200 });
  });

  test.each(['{"Records":[{},]}', '{"Records":[{} {}]}', '{"Records":[{}}', '{"a":1}}', '{"a":1}\nerror\n', '{"Records":[{}] "b":1}'])('refuses %s', async (text) => {
    expect((await read(text)).error).toMatch(/^file:\d: The JSON .*(damaged|cut short)/);
  });
});

describe('a file that is cut short', () => {
  test.each(['a list', 'lookup-events', 'a log file'])('is an error at any length, as %s', async (form) => {
    const whole = Buffer.from(FORMS[form](EVENTS) as string);
    for (let length = 3; length < whole.length; length += 29) {
      expect((await read(whole.subarray(0, length))).error).toMatch(/^file/);
    }
  });

  test.each([['JSON', JSON.stringify({ Records: EVENTS })], ['CSV', athena(EVENTS)]])('gives the events before the cut, as %s', async (_, text) => {
    expect(await read(text.slice(0, -40))).toEqual({ documents: [expect.anything()], error: expect.stringContaining('cut short') });
  });

  test('is noticed when only the end of the gzip is missing', async () => {
    expect((await read(gzipSync(JSON.stringify(EVENTS)).subarray(0, -4))).error).toContain('gzip data is cut short');
  });

  test.each([['', 'empty'], ['\0\x01\x02\x03\0\0\0\0', 'not text']])('is named if it is %j', async (text, problem) => {
    expect((await read(text)).error).toContain(problem);
  });
});

test('a quote that is never closed meets a limit', () => {
  const reader = streamReaderFor('eventname,eventsource\n', 'file', () => {})!;
  expect(() => reader.write(`eventname,eventsource\n"${'a'.repeat(5 * 1024 * 1024)}`)).toThrow('over the limit of 4 MB');
});

test.each([
  ['{a=b, c={d=null, e=[{f=1}, {f=2}]}, g={}}', { a: 'b', c: { d: null, e: [{ f: '1' }, { f: '2' }] }, g: {} }],
  ['{ids=["a","}"], name=x, y}', { ids: ['a', '}'], name: 'x, y' }],
  ['{a={b=1', '{a={b=1'],
  ['{'.repeat(100), '{'.repeat(100)],
  ['', null],
])('the cell %s is parsed', (cell, value) => expect(parseCell(cell)).toEqual(value));

test.each([
  ['pricelist.amazonaws.com', 'GetProducts', 'pricing:GetProducts'],
  ['monitoring.amazonaws.com', 'PutMetricData', 'cloudwatch:PutMetricData'],
  ['lambda.amazonaws.com', 'GetFunction20150331v2', 'lambda:GetFunction'],
  ['wafv2.amazonaws.com', 'ListWebACLs', 'wafv2:ListWebACLs'],
  ['Elastic Load Balancing v2', 'AddTags', 'elasticloadbalancing:AddTags'],
  ['s3.amazonaws.com', 'PutBucketLifecycle', 's3:PutLifecycleConfiguration'],
])('%s %s is authorized as %s', (source, name, action) => expect(actionFor(source, name)).toBe(action));

describe('a folder', () => {
  const newFolder = scratch();

  test('stands for its files, each once, without clutter', () => {
    const folder = newFolder();
    fs.mkdirSync(path.join(folder, 'b'));
    ['a.json', '.DS_Store', 'b/q.csv', 'b/q.csv.metadata'].forEach((name) => fs.writeFileSync(path.join(folder, name), ''));
    fs.symlinkSync(folder, path.join(folder, 'b', 'loop'));
    expect(filesAt([folder, path.join(folder, 'a.json'), '-']).map((file) => file.replace(folder, ''))).toEqual(['/a.json', '/b/q.csv', '-']);
  });

  test('that is not there is named', () => expect(() => filesAt(['nowhere'])).toThrow('nowhere: There is no such file.'));
});
