import { Timeline, timelineIn } from './timeline';
import { append } from '../../private/maps';
import { Place } from '../place';

/** One version of a launch template. */
export interface TemplateVersion {
  readonly id: string;
  readonly name?: string;
  readonly version: number;
  /** Its `LaunchTemplateData`, as the CLI prints it or as CloudTrail records it. */
  readonly data: unknown;
  /** The version whose data this one adds to. */
  readonly sourceVersion?: string;
  /** When it was made, if a trail shows that. */
  readonly time?: number;
  /** Where it was made, if a trail shows that. A name means one template only there. */
  readonly place?: Place;
  /** Whether it is the default today, if an inventory shows that. */
  readonly isDefault?: boolean;
}

/** What launch templates hold. A launch is authorized on that too. */
export class LaunchTemplates {
  private readonly versions = new Map<string, TemplateVersion[]>();
  private readonly ids = new Map<string, Timeline<{ time: number; id: string }>>();
  private readonly defaults = new Map<string, Timeline<{ time: number; version: number }>>();

  public add(version: TemplateVersion): void {
    const { id, name, place, time = -Infinity } = version;
    append(this.versions, id, version);
    if (name !== undefined) {
      timelineIn(this.ids, keyOf(name, place)).add({ time, id });
    }
  }

  public setDefault(id: string, version: number, time: number): void {
    timelineIn(this.defaults, id).add({ time, version });
  }

  /** The ID of the template that had a name at a time. Karpenter deletes its templates, and makes them again under the same names. */
  public idOf(place: Place, name: string, time = Infinity): string | undefined {
    return (this.ids.get(keyOf(name, place))?.around(time).last ?? this.ids.get(name)?.around(time).last)?.id;
  }

  /** The version that a number, `$Latest` or `$Default` meant at a time. */
  public version(id: string, version: string, time = Infinity): TemplateVersion | undefined {
    const versions = (this.versions.get(id) ?? []).filter((made) => (made.time ?? -Infinity) <= time);
    const number = version === '$Latest' ? versions.reduce((latest, made) => Math.max(latest, made.version), 0)
      : version === '$Default' ? this.defaults.get(id)?.around(time).last?.version ?? versions.find(({ isDefault }) => isDefault)?.version
        : Number(version);
    return versions.find((made) => made.version === number);
  }

  /** The times at which a name came to mean another template. */
  public namingTimes(place: Place, name: string): number[] {
    return this.ids.get(keyOf(name, place))?.times ?? [];
  }

  /** The times at which a template got a version, or another default. */
  public versionTimes(id: string): number[] {
    return [...this.versions.get(id)?.flatMap(({ time }) => time ?? []) ?? [], ...this.defaults.get(id)?.times ?? []].sort((a, b) => a - b);
  }
}

function keyOf(name: string, place: Place | undefined): string {
  return place ? `${place.region}:${place.account}:${name}` : name;
}
