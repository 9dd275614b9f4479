import { CallerHistory } from './caller-history';
import { TrailEvent } from '../../input/cloudtrail/event';
import { partitionOf } from '../../private/partition';
import { Call } from '../calls/call';
import { actionOf, derive, learn, teaches } from '../calls/derive';
import { CallerName, callerNamed } from '../callers';
import { Facts } from '../facts/facts';
import { Tags } from '../requests';

/** The most distinct requests and recorded changes that are kept. It bounds the memory, at about 1 GB. */
export const MAX_ENTRIES = 2_000_000;

/** Past this many, a duplicate counts twice. No verdict depends on that. */
const MAX_EVENT_IDS = 1_000_000;

/** The errors of a call that IAM refused, or whose credentials were no good. */
const DENIED = /Denied|Unauthorized|NotAuthorized|Forbidden|AuthFailure|AuthorizationError|InvalidClientTokenId|UnrecognizedClient|ExpiredToken|Signature/i;

/** The types of event that are no call to an API. */
const NOT_CALLS = ['AwsServiceEvent', 'AwsConsoleSignIn', 'AwsConsoleAction', 'AwsVpceEvent'];

/** Takes a trail's events in any order. It keeps the calls of the callers that matter, and learns facts from everyone's. */
export class History {
  public events = 0;
  public from = Infinity;
  public to = -Infinity;
  /** The regions from which there is any event. */
  public readonly regions = new Set<string>();
  /** Each role and user that made a call, by `ACCOUNT:role/NAME`. Only one that matters has a history. */
  public readonly callers = new Map<string, { readonly name: Required<CallerName>; readonly history?: CallerHistory }>();
  private readonly eventIds = new Set<string>();
  private readonly actions = new Map<string, string>();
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
    const name = nameOf(event);
    const lack = lackOf(event, name);
    if (lack !== undefined) {
      return `It has events without ${lack}, which were left out. Export whole records, or the columns that the manual's query selects.`;
    }
    this.events++;
    [this.from, this.to] = [Math.min(this.from, event.time), Math.max(this.to, event.time)];
    this.regions.add(event.region!);
    return name && this.addCall(event, name, source);
  }

  private addCall(event: TrailEvent, name: Required<CallerName>, source: string): string | undefined {
    const id = `${name.account}:${name.kind}/${name.name}`;
    const { history } = this.callers.get(id)
      ?? this.callers.set(id, { name, history: this.matters(name) ? new CallerHistory(id, name) : undefined }).get(id)!;
    const action = this.actionOf(event);
    const isLesson = event.errorCode === undefined && teaches(action);
    if (!history && !isLesson) {
      return undefined;
    }
    if (this.entries >= this.maxEntries) {
      return `The input has over ${this.maxEntries} distinct requests and changes, which is the limit. Filter it as the manual shows, or give a shorter period.`;
    }
    const isRepeat = history !== undefined && this.isRepeat(event);
    const place = { partition: name.partition, region: event.region!, account: name.account };
    const call = new Call(event, action, place, { time: event.time, caller: history?.id ?? '' }, this.keep);
    if (isLesson) {
      learn(call, this.facts);
      this.entries++;
    }
    if (history && DENIED.test(event.errorCode ?? '')) {
      history.denied += Number(!isRepeat);
    } else if (history) {
      this.entries += history.add(call, derive(call), source, isRepeat);
    }
    return undefined;
  }

  private actionOf({ source, name }: TrailEvent): string {
    const key = `${source} ${name}`;
    return this.actions.get(key) ?? this.actions.set(key, actionOf(source, name)).get(key)!;
  }

  private isRepeat({ id }: TrailEvent): boolean {
    const isKnown = id !== undefined && this.eventIds.has(id);
    if (id !== undefined && this.eventIds.size < MAX_EVENT_IDS) {
      this.eventIds.add(id);
    }
    return isKnown;
  }
}

/** Some records of a user's calls have its name and no ARN. */
function nameOf({ caller: { type, arn, roleArn, userName }, account, region }: TrailEvent): Required<CallerName> | undefined {
  const named = callerNamed(arn ?? roleArn ?? '');
  return named ?? (type === 'IAMUser' && userName && account ? { partition: partitionOf(region) ?? 'aws', account, kind: 'user', name: userName } : undefined);
}

function lackOf({ time, region, showsErrors, caller: { type, arn, invokedBy }, errorCode }: TrailEvent, name: CallerName | undefined): string | undefined {
  const isNameless = name === undefined && (type === 'AssumedRole' || type === 'IAMUser' || (type ?? arn ?? invokedBy) === undefined);
  if (isNameless && !DENIED.test(errorCode ?? '')) {
    return 'the ARN of their caller (userIdentity)';
  }
  if (Number.isNaN(time)) {
    return 'an eventTime like 2026-11-17T09:00:07Z';
  }
  return region === undefined ? 'an awsRegion' : showsErrors ? undefined : 'a column errorCode';
}
