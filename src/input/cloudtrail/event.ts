import { parseCell } from './cells';
import { isObject, JsonObject } from '../../private/json';
import { columnName } from '../csv-stream';

/** Who made a call. */
export interface Caller {
  /** `AssumedRole`, `IAMUser`, `AWSService`, `WebIdentityUser` and so on. */
  readonly type?: string;
  /** For a role, the ARN of the session: `arn:aws:sts::ACCOUNT:assumed-role/NAME/SESSION`. */
  readonly arn?: string;
  /** The ARN of the role behind a session, with its path. */
  readonly roleArn?: string;
  readonly userName?: string;
  /** The service that made the call, with the caller's permissions or its own. */
  readonly invokedBy?: string;
}

/** A CloudTrail record, in whatever form it came. */
export interface TrailEvent {
  readonly id?: string;
  /** In milliseconds, or NaN if the record has no time that can be read. */
  readonly time: number;
  /** `ec2.amazonaws.com` */
  readonly source: string;
  readonly name: string;
  /** `AwsApiCall`, `AwsServiceEvent` and so on. */
  readonly type?: string;
  readonly region?: string;
  /** The account to whose trail the record went. */
  readonly account?: string;
  readonly caller: Caller;
  readonly userAgent?: string;
  readonly errorCode?: string;
  readonly errorMessage?: string;
  /** `null` if the call had no parameters, and absent if a table has no column for them. */
  readonly request?: unknown;
  readonly response?: unknown;
  /** The ARNs that the record lists. */
  readonly resources: readonly string[];
  /** The account that owns them, where the record says. */
  readonly resourceAccount?: string;
  /** Whether a table had a column for errors. Without one, a call that failed looks like any other. */
  readonly showsErrors: boolean;
}

/** The event in a record or in a row of a table, if it holds one. */
export function eventOf(record: JsonObject): TrailEvent | undefined {
  if (typeof record.eventName === 'string' && typeof record.eventSource === 'string' && typeof record.userIdentity !== 'string') {
    return fromRecord(record);
  }
  const row = withColumnNames(record);
  return typeof row.eventname === 'string' && typeof row.eventsource === 'string' ? fromRow(row) : undefined;
}

function fromRecord(record: JsonObject): TrailEvent {
  const identity = objectIn(record.userIdentity);
  return {
    id: textIn(record.eventID),
    time: timeIn(record.eventTime),
    source: record.eventSource as string,
    name: record.eventName as string,
    type: textIn(record.eventType),
    region: textIn(record.awsRegion),
    account: textIn(record.recipientAccountId),
    caller: {
      type: textIn(identity.type),
      arn: textIn(identity.arn),
      roleArn: textIn(objectIn(objectIn(identity.sessionContext).sessionIssuer).arn),
      userName: textIn(identity.userName),
      invokedBy: textIn(identity.invokedBy),
    },
    userAgent: textIn(record.userAgent),
    errorCode: textIn(record.errorCode),
    errorMessage: textIn(record.errorMessage),
    request: parseCell(record.requestParameters),
    response: parseCell(record.responseElements),
    ...resourcesIn(record.resources),
    showsErrors: true,
  };
}

/** A query may select the parts of `useridentity` as columns of their own. */
function fromRow(row: JsonObject): TrailEvent {
  const identity = withColumnNames(parseCell(row.useridentity));
  const part = (name: string): string | undefined => textIn(identity[name] ?? row[`useridentity${name}`] ?? row[name]);
  const issuer = withColumnNames(withColumnNames(identity.sessioncontext).sessionissuer);
  return {
    id: textIn(row.eventid),
    time: timeIn(row.eventtime),
    source: (row.eventsource as string).trim(),
    name: (row.eventname as string).trim(),
    type: textIn(row.eventtype),
    region: textIn(row.awsregion),
    account: textIn(row.recipientaccountid),
    caller: {
      type: part('type'),
      arn: part('arn'),
      roleArn: textIn(issuer.arn ?? row.useridentitysessioncontextsessionissuerarn),
      userName: part('username'),
      invokedBy: part('invokedby'),
    },
    userAgent: textIn(row.useragent),
    errorCode: textIn(row.errorcode),
    errorMessage: textIn(row.errormessage),
    request: parseCell(row.requestparameters),
    response: parseCell(row.responseelements),
    ...resourcesIn(parseCell(row.resources)),
    showsErrors: 'errorcode' in row,
  };
}

function withColumnNames(value: unknown): JsonObject {
  return Object.fromEntries(Object.entries(objectIn(value)).map(([key, item]) => [columnName(key), item]));
}

function objectIn(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Tables spell an absent value in several ways. */
function textIn(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value.trim() : '';
  return text === '' || text === 'null' || text === 'NULL' ? undefined : text;
}

function resourcesIn(list: unknown): Pick<TrailEvent, 'resources' | 'resourceAccount'> {
  const resources = Array.isArray(list) ? list.map(objectIn) : [];
  return {
    resources: resources.flatMap(({ ARN, arn }) => textIn(ARN ?? arn) ?? []),
    resourceAccount: resources.map(({ accountId, accountid }) => textIn(accountId ?? accountid)).find(Boolean),
  };
}

/** CloudTrail Lake prints UTC with no zone. A spreadsheet's `01/02/2026` could be either of two days, and so is no time. */
function timeIn(value: unknown): number {
  const text = textIn(value) ?? '';
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/.test(text)) {
    return Date.parse(text);
  }
  const [, day, time, zone = 'Z'] = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.\d+)?(?:Z| UTC|([+-]\d\d:?\d\d))?$/.exec(text) ?? [];
  return Date.parse(`${day}T${time}${zone}`);
}
