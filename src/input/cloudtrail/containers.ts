import { gunzipSync } from 'node:zlib';
import { eventOf, TrailEvent } from './event';
import { isObject, JsonObject, member } from '../../private/json';

/** Deeper than any delivery wraps an event. */
const MAX_WRAPPINGS = 8;
/** A batch from CloudWatch Logs unpacks to far less. */
const MAX_BATCH_BYTES = 32 * 1024 * 1024;
/** How gzip starts in base64. */
const PACKED = 'H4sI';

/** The members that hold a list of events, or of further wrappings. */
const LISTS = ['Records', 'Events', 'events', 'logEvents', 'results'];
/** The members that hold one: of `lookup-events`, EventBridge, CloudWatch Logs, and a subscription through Lambda or Kinesis. */
const WRAPPERS = ['CloudTrailEvent', 'cloudtrailevent', 'detail', 'message', '@message', 'awslogs', 'kinesis', 'data', 'Data'];

/**
 * The events in a parsed value: a record, a row of a table, or anything that AWS delivers them in.
 * A digest gives none, and a value that is not from CloudTrail gives `undefined`.
 */
export function eventsIn(value: unknown, depth = 0): TrailEvent[] | undefined {
  if (depth > MAX_WRAPPINGS) {
    return undefined;
  }
  if (typeof value === 'string') {
    const inner = unpack(value.trim());
    return inner === undefined ? undefined : eventsIn(inner, depth + 1);
  }
  if (Array.isArray(value)) {
    // A row from Logs Insights is a list of fields.
    const message = value.find((field) => member(field, 'field') === '@message');
    const lists = (message ? [message.value] : value).map((item) => eventsIn(item, depth + 1));
    return lists.includes(undefined) ? undefined : (lists as TrailEvent[][]).flat();
  }
  if (!isObject(value) || 'apiVersion' in value && 'kind' in value) {
    return undefined;
  }
  if ('eventVersion' in value && 'eventName' in value) {
    return listOf(eventOf(value));
  }
  if (holdsNoCalls(value)) {
    return [];
  }
  const name = LISTS.find((list) => Array.isArray(value[list])) ?? WRAPPERS.find((wrapper) => wrapper in value);
  return (name === undefined ? undefined : eventsIn(value[name], depth + 1)) ?? listOf(eventOf(value));
}

/** Whether a value is one page of a longer answer. */
export function hasNextPage(value: unknown): boolean {
  return Boolean(member(value, 'NextToken') ?? member(value, 'nextToken'));
}

/** A digest, the signature of a query's results, an Insights event, or CloudWatch's test of a subscription. */
function holdsNoCalls(value: JsonObject): boolean {
  return 'digestStartTime' in value || 'hashSignature' in value || 'insightDetails' in value || value.messageType === 'CONTROL_MESSAGE';
}

function listOf(event: TrailEvent | undefined): TrailEvent[] | undefined {
  return event && [event];
}

function unpack(text: string): unknown {
  try {
    return text.startsWith(PACKED)
      ? text.split(/\s+(?=H4sI)/).map((batch) => gunzipSync(Buffer.from(batch, 'base64'), { maxOutputLength: MAX_BATCH_BYTES }))
        .map((bytes) => JSON.parse(bytes.toString()))
      : JSON.parse(text);
  } catch {
    return undefined;
  }
}
