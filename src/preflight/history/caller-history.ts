import { Call } from '../calls/call';
import { Derived } from '../calls/derive';
import { Launch } from '../calls/launch';
import { launchRequests, templateOf } from '../calls/launch-requests';
import { CallerName } from '../callers';
import { Facts } from '../facts/facts';
import { splitAt } from '../facts/timeline';
import { NeededRequest } from '../need';
import { Place } from '../place';

/** How a call's target can be gone. IAM then has no tags to judge by, and nothing is lost whichever error comes. */
const NOT_FOUND = /NotFound|NoSuch|NonExistent|DoesNotExist/;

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
export interface RepeatedCall extends Shape, Sightings {
  readonly requests: readonly NeededRequest[];
}

/** The calls of one role or user, each distinct request once. */
export class CallerHistory {
  public calls = 0;
  /** How many more were refused at the time, and so are no loss. */
  public denied = 0;
  public from = Infinity;
  public to = -Infinity;
  /** The number of calls to regional services, by region. */
  public readonly regions = new Map<string, number>();
  /** Sightings by resource, by the JSON of all else. Text takes a fraction of the memory of objects. */
  private readonly requests = new Map<string, Map<string, Sightings>>();
  private readonly launches = new Map<string, Sightings>();

  /** @param id names the caller in `Moment`s */
  constructor(public readonly id: string, public readonly name: Required<CallerName>) {}

  /**
   * @param isRepeat whether an event with this ID has been seen, in which case it is not counted again
   * @returns how many distinct requests are new
   */
  public add(call: Call, { requests, launches }: Derived, source: string, isRepeat: boolean): number {
    const { event, place, moment: { time } } = call;
    const hasFailed = event.errorCode !== undefined && !call.isDryRun;
    const shape: Shape = { place, operation: event.name, isMoot: hasFailed && (NOT_FOUND.test(event.errorCode!) || call.request.isEmpty) };
    let added = 0;
    const sight = (all: Map<string, Sightings>, key: string): void => {
      const sightings = all.get(key);
      if (sightings === undefined) {
        all.set(key, { source, times: [time] });
        added++;
      } else if (!isRepeat) {
        sightings.times.push(time);
      }
    };
    for (const { resource, ...rest } of requests) {
      const key = JSON.stringify([shape, rest]);
      sight(this.requests.get(key) ?? this.requests.set(key, new Map()).get(key)!, JSON.stringify(resource));
    }
    launches.forEach((launch) => sight(this.launches, JSON.stringify([shape, launch])));

    this.calls += Number(!isRepeat);
    [this.from, this.to] = [Math.min(this.from, time), Math.max(this.to, time)];
    if (!GLOBAL_SERVICES.includes(call.service)) {
      this.regions.set(place.region, (this.regions.get(place.region) ?? 0) + 1);
    }
    return added;
  }

  /** Every call, with its times in order. Call this once all facts are in. */
  public* repeatedCalls(facts: Facts): Generator<RepeatedCall> {
    for (const [key, byResource] of this.requests) {
      const [shape, rest] = JSON.parse(key);
      for (const [resource, { source, times }] of byResource) {
        yield { ...shape, source, times: times.sort((a, b) => a - b), requests: [{ ...rest, resource: JSON.parse(resource) }] };
      }
    }
    for (const [key, { source, times: all }] of this.launches) {
      const [shape, launch]: [Shape, Launch] = JSON.parse(key);
      for (const times of withOneTemplate(all.sort((a, b) => a - b), launch, shape.place, facts)) {
        yield { ...shape, source, times, requests: launchRequests(launch, templateOf(launch, shape.place, facts, times[0]), shape.place) };
      }
    }
  }
}

/** The services whose calls are recorded in a region of their own, wherever the caller is. */
export const GLOBAL_SERVICES = ['iam', 'pricing', 'route53', 'shield', 'sts', 'tag'];

/** Parts the times of a launch wherever its template changed. */
function withOneTemplate(times: number[], launch: Launch, place: Place, facts: Facts): number[][] {
  const name = launch.template?.name;
  return splitAt(times, name === undefined ? [] : facts.launchTemplates.namingTimes(place, name)).flatMap((run) => {
    const { id } = templateOf(launch, place, facts, run[0]);
    return splitAt(run, id === undefined ? [] : facts.launchTemplates.versionTimes(id));
  });
}
