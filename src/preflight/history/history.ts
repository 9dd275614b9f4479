import { CallerHistory } from './caller-history';
import { EventIds } from './event-ids';
import { TrailEvent } from '../../input/cloudtrail/event';
import { fieldsOf } from '../../policy/arns';
import { remembered } from '../../private/maps';
import { partitionOf } from '../../private/partition';
import { CallerName, callerNamed } from '../callers';
import { Call, isDenial } from '../calls/call';
import { EventKind, kindOf, learn } from '../calls/derive';
import { Facts } from '../facts/facts';
import { Tags } from '../requests';

/** The most distinct requests and recorded changes that are kept. It bounds the memory. */
const MAX_ENTRIES = 2_000_000;

/** How many sessions' callers are remembered. Each pod and each instance has sessions of its own. */
const MAX_SESSIONS = 10_000;

/** The types of event that are no call to an API. */
const NOT_CALLS = ['AwsServiceEvent', 'AwsConsoleSignIn', 'AwsConsoleAction', 'AwsVpceEvent'];

/** A role or user. Only one that matters has a history. */
interface Caller {
  readonly name: Required<CallerName>;
  readonly history?: CallerHistory;
}

/** Takes a trail's events in any order. It keeps the calls of the callers that matter, and learns facts from everyone's. */
export class History {
  public events = 0;
  public from = Infinity;
  public to = -Infinity;
  /** The regions from which there is any event. */
  public readonly regions = new Set<string>();
  /** Each role and user that made a call, by `ACCOUNT:role/NAME`. */
  public readonly callers = new Map<string, Caller>();
  private readonly eventIds = new EventIds();
  private readonly kinds = new Map<string, Map<string, EventKind>>();
  /** The callers of the sessions that were seen last. */
  private readonly sessions = new Map<string, Caller | undefined>();
  private entries = 0;

  constructor(
    private readonly facts: Facts,
    private readonly matters: (caller: CallerName) => boolean,
    private readonly keep: (tags: Tags) => Tags,
    private readonly maxEntries = MAX_ENTRIES,
  ) {}

  /** @returns why the event could not be used, if so */
  public add(event: TrailEvent, source: string): string | undefined {
    if (NOT_CALLS.includes(event.type ?? '')) {
      return undefined;
    }
    const caller = this.callerOf(event);
    const lack = lackOf(event, caller?.name);
    if (lack !== undefined) {
      return `It has events without ${lack}, which were left out. Export whole records, or the columns that the manual's query selects.`;
    }
    this.events++;
    this.from = Math.min(this.from, event.time);
    this.to = Math.max(this.to, event.time);
    this.regions.add(event.region!);
    return this.addCall(event, caller ?? {}, source);
  }

  private addCall(event: TrailEvent, { name, history }: Partial<Caller>, source: string): string | undefined {
    const { action, isPlain, teaches } = this.kindOf(event);
    const isLesson = teaches && event.errorCode === undefined;
    if (!history && !isLesson) {
      return undefined;
    }
    if (this.entries >= this.maxEntries) {
      return `The input is over the limit of ${this.maxEntries} distinct requests and changes. Filter it as the manual shows, or shorten the period.`;
    }
    const isRepeat = history !== undefined && event.id !== undefined && this.eventIds.isRepeat(event.id);
    // The root user and AWS's services have no name, and write tags too.
    const account = name?.account ?? event.account ?? fieldsOf(event.caller.arn ?? '').account;
    const place = { partition: name?.partition ?? partitionOf(event.region) ?? 'aws', region: event.region!, account };
    const call = new Call(event, action, place, { time: event.time, caller: history?.id ?? '' }, this.keep);
    if (isLesson) {
      learn(call, this.facts);
      this.entries++;
    }
    if (history && call.wasDenied) {
      history.denied += Number(!isRepeat);
    } else if (history) {
      this.entries += history.add(call, isPlain, source, isRepeat);
    }
    return undefined;
  }

  private callerOf(event: TrailEvent): Caller | undefined {
    const { arn } = event.caller;
    if (arn !== undefined && this.sessions.has(arn)) {
      return this.sessions.get(arn);
    }
    const name = nameOf(event);
    const id = `${name?.account}:${name?.kind}/${name?.name}`;
    const caller = name && remembered(this.callers, id, () => ({ name, history: this.matters(name) ? new CallerHistory(id, name) : undefined }));
    if (this.sessions.size >= MAX_SESSIONS) {
      this.sessions.clear();
    }
    return arn === undefined ? caller : remembered(this.sessions, arn, () => caller);
  }

  private kindOf({ source, name }: TrailEvent): EventKind {
    return remembered(remembered(this.kinds, source, () => new Map()), name, () => kindOf(source, name));
  }
}

/** Some records of a user's calls have its name and no ARN. */
function nameOf({ caller: { type, arn, roleArn, userName }, account, region }: TrailEvent): Required<CallerName> | undefined {
  const named = callerNamed(arn ?? roleArn ?? '');
  const isUser = named === undefined && type === 'IAMUser' && userName !== undefined && account !== undefined;
  return isUser ? { partition: partitionOf(region) ?? 'aws', account, kind: 'user', name: userName } : named;
}

function lackOf(event: TrailEvent, name: CallerName | undefined): string | undefined {
  const { time, region, showsErrors, caller: { type, arn, invokedBy }, errorCode } = event;
  const isNameless = name === undefined && (type === 'AssumedRole' || type === 'IAMUser' || (type ?? arn ?? invokedBy) === undefined);
  if (isNameless && !isDenial(errorCode ?? '')) {
    return 'the ARN of their caller (userIdentity)';
  }
  if (Number.isNaN(time)) {
    return 'an eventTime like 2026-11-17T09:00:07Z';
  }
  return region === undefined ? 'an awsRegion' : showsErrors ? undefined : 'a column errorCode';
}
