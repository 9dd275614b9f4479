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
  private readonly named = new Map<string, TemplateVersion[]>();
  private readonly defaults = new Map<string, { time: number; version: number }[]>();

  public add(version: TemplateVersion): void {
    append(this.versions, version.id, version);
    if (version.name !== undefined) {
      append(this.named, version.name, version);
    }
  }

  public setDefault(id: string, version: number, time: number): void {
    append(this.defaults, id, { time, version });
  }

  /** The ID of the template that had a name at a time. Karpenter deletes its templates, and makes them again under the same names. */
  public idOf({ region, account }: Place, name: string, time = Infinity): string | undefined {
    const here = this.named.get(name)?.filter(({ place }) => place === undefined || (place.region === region && place.account === account)) ?? [];
    return latest(here, time)?.id;
  }

  /** The version that a number, `$Latest` or `$Default` meant at a time. */
  public version(id: string, version: string, time = Infinity): TemplateVersion | undefined {
    const versions = (this.versions.get(id) ?? []).filter((made) => (made.time ?? 0) <= time);
    const number = version === '$Latest' ? Math.max(...versions.map((made) => made.version))
      : version === '$Default' ? latest(this.defaults.get(id) ?? [], time)?.version ?? versions.find(({ isDefault }) => isDefault)?.version
        : Number(version);
    return versions.find((made) => made.version === number);
  }

  /** The times at which a name or an ID came to mean something else. */
  public changeTimes(nameOrId: string): number[] {
    const ids = [nameOrId, ...this.named.get(nameOrId)?.map(({ id }) => id) ?? []];
    return [...new Set(ids)].flatMap((id) => [...this.versions.get(id) ?? [], ...this.defaults.get(id) ?? []]).flatMap(({ time }) => time ?? []);
  }
}

function latest<Item extends { readonly time?: number }>(items: readonly Item[], time: number): Item | undefined {
  return items.filter((item) => (item.time ?? 0) <= time).sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).pop();
}
