import { remembered } from '../../private/maps';
import { CallerName } from '../callers';
import { Call } from '../calls/call';
import { derive } from '../calls/derive';
import { Launch } from '../calls/launch';
import { launchRequests, templateOf } from '../calls/launch-requests';
import { Facts } from '../facts/facts';
import { splitAt } from '../facts/timeline';
import { NeededRequest } from '../need';
import { Place } from '../place';

/**
 * How a call's target can be gone. IAM then has no tags to judge by, and nothing is lost whichever error comes.
 * A rule, a route or an attachment is no target: its group, table or volume is still there.
 */
const NOT_FOUND = /(?<!Invalid(Permission|Route|Attachment)\.)NotFound|NoSuch|NonExistent|DoesNotExist/;

/** What the calls of one kind have in common. */
interface Shape {
  readonly place: Place;
  readonly operation: string;
  /** Whether it failed in a way that leaves nothing to find out: its target was gone, or its parameters are not recorded. */
  readonly isMoot: boolean;
}

/** Where a call was first seen, and when it was made each time. */
interface Sightings {
  readonly source: string;
  readonly times: number[];
}

/** Requests that belong to one call, and every time that it was made. */
export interface RepeatedCall extends Sightings {
  readonly shape: Shape;
  readonly requests: readonly NeededRequest[];
}

/** The calls of one role or user, each distinct request once. */
export class CallerHistory {
  public calls = 0;
  /** How many more were refused at the time, and so are no loss. */
  public denied = 0;
  public from = Infinity;
  public to = -Infinity;
  /** By region, and then by operation. */
  private readonly operations = new Map<string, Map<string, OperationHistory>>();

  /** @param id names the caller in `Moment`s */
  constructor(public readonly id: string, public readonly name: Required<CallerName>) {}

  /** The number of calls to regional services in each region. */
  public get regions(): [region: string, calls: number][] {
    return [...this.operations].map(([region, operations]): [string, number] => (
      [region, [...operations.values()].reduce((sum, { calls, isGlobal }) => sum + (isGlobal ? 0 : calls), 0)]
    )).filter(([, calls]) => calls > 0);
  }

  /**
   * @param isPlain whether every call of the operation has the same requests
   * @param isRepeat whether an event with this ID has been seen, in which case it is not counted again
   * @returns how many distinct requests are new
   */
  public add(call: Call, isPlain: boolean, source: string, isRepeat: boolean): number {
    const { event: { name, errorCode }, action, place, moment: { time } } = call;
    const isMoot = errorCode !== undefined && !call.isDryRun && (NOT_FOUND.test(errorCode) || call.request.isEmpty);
    const here = remembered(this.operations, place.region, () => new Map<string, OperationHistory>());
    const operation = remembered(here, isMoot ? `${action} failed` : action, () => (
      new OperationHistory({ place, operation: name, isMoot }, GLOBAL_SERVICES.includes(call.service))
    ));
    this.calls += Number(!isRepeat);
    this.from = Math.min(this.from, time);
    this.to = Math.max(this.to, time);
    return operation.add(call, isPlain, source, isRepeat);
  }

  /** Every call, with its times in order. Call this once all facts are in. */
  public* repeatedCalls(facts: Facts): Generator<RepeatedCall> {
    for (const operation of [...this.operations.values()].flatMap((operations) => [...operations.values()])) {
      yield* operation.repeatedCalls(facts);
    }
  }
}

/** The calls of one operation in one region. */
class OperationHistory {
  public calls = 0;
  /** Sightings by resource, by the JSON of the rest of the request. A resource is its ARN, or the JSON of a reference. */
  private readonly requests = new Map<string, Map<string, Sightings>>();
  private readonly launches = new Map<string, Sightings>();
  /** The one request of an operation whose parameters do not matter, which then need not be read again. */
  private plain?: Sightings;

  constructor(private readonly shape: Shape, public readonly isGlobal: boolean) {}

  public add(call: Call, isPlain: boolean, source: string, isRepeat: boolean): number {
    const { time } = call.moment;
    this.calls++;
    if (this.plain) {
      this.plain.times.push(...isRepeat ? [] : [time]);
      return 0;
    }
    let added = 0;
    const sight = (all: Map<string, Sightings>, key: string): void => {
      const sightings = all.get(key);
      if (sightings === undefined) {
        all.set(key, { source, times: [time] });
        added++;
      } else if (!isRepeat) {
        sightings.times.push(time);
      }
      this.plain = isPlain ? all.get(key) : undefined;
    };
    const { requests, launches } = derive(call);
    for (const request of requests) {
      const { resource } = request;
      const byResource = remembered(this.requests, JSON.stringify({ ...request, resource: undefined }), () => new Map<string, Sightings>());
      sight(byResource, typeof resource === 'string' && !resource.startsWith('{') ? resource : JSON.stringify({ resource }));
    }
    launches.forEach((launch) => sight(this.launches, JSON.stringify(launch)));
    return added;
  }

  public* repeatedCalls(facts: Facts): Generator<RepeatedCall> {
    const { shape } = this;
    for (const [key, byResource] of this.requests) {
      const rest = JSON.parse(key);
      for (const [text, { source, times }] of byResource) {
        const resource = text.startsWith('{') ? JSON.parse(text).resource : text;
        yield { shape, source, times: times.sort((a, b) => a - b), requests: [{ resource, ...rest }] };
      }
    }
    for (const [key, { source, times: all }] of this.launches) {
      const launch: Launch = JSON.parse(key);
      for (const times of withOneTemplate(all.sort((a, b) => a - b), launch, shape.place, facts)) {
        yield { shape, source, times, requests: launchRequests(launch, templateOf(launch, shape.place, facts, times[0]), shape.place) };
      }
    }
  }
}

/** The services whose calls are recorded in a region of their own, wherever the caller is. */
const GLOBAL_SERVICES = ['iam', 'pricing', 'route53', 'shield', 'sts', 'tag'];

/** Parts the times of a launch wherever its template changed. */
function withOneTemplate(times: number[], launch: Launch, place: Place, facts: Facts): number[][] {
  const name = launch.template?.name;
  return splitAt(times, name === undefined ? [] : facts.launchTemplates.namingTimes(place, name)).flatMap((run) => {
    const { id } = templateOf(launch, place, facts, run[0]);
    return splitAt(run, id === undefined ? [] : facts.launchTemplates.versionTimes(id));
  });
}
