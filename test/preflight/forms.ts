// One history in every form that CloudTrail's events are exported in.
import { gzipSync } from 'node:zlib';

const json = JSON.stringify;
const lines = (values: unknown[]) => values.map((value) => `${json(value)}\n`).join('');
const batch = (events: any[]) => ({ messageType: 'DATA_MESSAGE', logEvents: events.map((event) => ({ message: json(event) })) });
const packed = (events: any[]) => gzipSync(json(batch(events))).toString('base64');

/** Athena's notation for a row. */
function row(value: any): string {
  return Array.isArray(value) ? `[${value.map(row).join(', ')}]`
    : value && typeof value === 'object' ? `{${Object.entries(value).map(([key, item]) => `${key.toLowerCase()}=${row(item)}`).join(', ')}}` : String(value ?? null);
}

/** CloudTrail Lake's for a map of strings. */
const map = (value: any) => (value ? `{${Object.entries(value).map(([key, item]) => `${key}=${typeof item === 'object' ? json(item) : item}`).join(', ')}}` : '');

const COLUMNS = ['eventVersion', 'userIdentity', 'eventTime', 'eventSource', 'eventName', 'awsRegion', 'errorCode', 'requestParameters', 'responseElements', 'eventID', 'resources'];

function table(rows: Record<string, string>[], heading = (name: string) => name, delimiter = ',') {
  return [COLUMNS.map(heading), ...rows.map((each) => COLUMNS.map((name) => each[name]))]
    .map((line) => `${line.map((cell) => (cell ? `"${cell.replaceAll('"', '""')}"` : '')).join(delimiter)}\n`).join('');
}

function cells(event: any, parameters: (value: unknown) => string) {
  return {
    ...event,
    userIdentity: row({ invokedBy: null, ...event.userIdentity }),
    resources: event.resources && row(event.resources),
    requestParameters: parameters(event.requestParameters),
    responseElements: parameters(event.responseElements),
  };
}

export const athena = (events: any[], delimiter = ',') => table(events.map((event) => cells(event, json)), (name) => name.toLowerCase(), delimiter);
const lake = (events: any[]) => table(events.map((event) => ({ ...cells(event, map), eventTime: event.eventTime.replace('T', ' ').replace('Z', '.000') })));

export const FORMS: Record<string, (events: any[]) => string | Buffer> = {
  'a log file': (events) => gzipSync(json({ Records: events })),
  'log files that were joined': (events) => Buffer.concat(events.map((event) => gzipSync(json({ Records: [event] })))),
  'a list': (events) => json(events, undefined, 2),
  'JSON lines': lines,
  'JSON lines of strings': (events) => lines(events.map((event) => json(event))),
  'lookup-events': (events) => json({ Events: events.map((event) => ({ EventName: event.eventName, Username: '17949', CloudTrailEvent: json(event) })) }, undefined, 4),
  'lookup-events from PowerShell': (events) => Buffer.from(`\uFEFF${json({ Events: events.map((event) => ({ CloudTrailEvent: json(event) })) }, undefined, 4).replaceAll('\n', '\r\n')}`, 'utf16le'),
  'lookup-events as YAML': (events) => `Events:\n${events.map((event) => `- CloudTrailEvent: '${json(event)}'\n`).join('')}`,
  'EventBridge': (events) => lines(events.map((detail) => ({ 'detail-type': 'AWS API Call via CloudTrail', 'source': 'aws.ec2', detail }))),
  'filter-log-events': (events) => json({ events: events.map((event) => ({ timestamp: 1, message: json(event) })), searchedLogStreams: [] }),
  'a subscription through Firehose': (events) => gzipSync(gzipSync(json({ messageType: 'CONTROL_MESSAGE', logEvents: [] }) + json(batch(events)))),
  'a subscription through Lambda': (events) => json({ awslogs: { data: packed(events) } }),
  'a subscription in base64': (events) => `${packed(events.slice(0, 1))}\n${packed(events.slice(1))}\n`,
  'an export from CloudWatch Logs': (events) => events.map((event) => `2026-11-17T09:05:00.000Z ${json(event)}\n`).join(''),
  'Logs Insights': (events) => json({ results: events.map((event) => [{ field: '@message', value: json(event) }]), status: 'Complete' }),
  'Athena': athena,
  'Athena, saved by a spreadsheet': (events) => `\uFEFFsep=;\r\n${athena(events, ';').replaceAll('\n', '\r\n')};;;\r\n`,
  'Athena, joined': (events) => athena(events.slice(0, 1)) + athena(events.slice(1)),
  'CloudTrail Lake': (events) => gzipSync(lake(events)),
};
