import { isCaller, CallerName, isPrincipal } from './callers';
import { Facts } from './facts/facts';
import { CallerHistory } from './history/caller-history';
import { History } from './history/history';
import { tagKeeper } from './history/tag-keeper';
import { readInventory } from './inventory/inventory';
import { KubernetesObjects } from './objects/objects';
import { Place } from './place';
import { Replacement } from './replacements';
import { AppModel, Principal } from '../app-model/model';
import { eventsIn, hasNextPage } from '../input/cloudtrail/containers';
import { readDocuments } from '../input/documents';
import { fieldsOf } from '../policy/arns';
import { InputError } from '../private/input-error';
import { textsIn } from '../private/json';
import { partitionOf } from '../private/partition';
import { readFailure } from '../private/text';
import { unique } from '../private/words';

const UNKNOWN_KIND = 'It holds something that is not CloudTrail events, Kubernetes objects or an inventory from the AWS CLI.';
const ONE_PAGE = 'It ends in a NextToken, so there are more events. Export them without --max-items and --no-paginate.';

/** Where a stack with no environment is taken to be, if the input does not say. */
const NOWHERE = { region: 'REGION', account: '000000000000' };

/** All that the input shows, read file by file in any order. */
export class Evidence {
  public readonly facts = new Facts();
  public readonly objects = new KubernetesObjects();
  public readonly history: History;
  /** The library's identities, and any other that is to replace a role. */
  public readonly identities: readonly Principal[];
  /** What could not be used, each message starting with its file. */
  public readonly problems = new Map<string, { readonly source: string }>();
  /** How often the ARNs in objects and inventories name each `REGION:ACCOUNT`. */
  private readonly places = new Map<string, number>();

  constructor(public readonly app: AppModel, public readonly replacements: readonly Replacement[]) {
    this.identities = unique([...app.principals.filter(({ constructs }) => constructs.length > 0), ...replacements.map(({ identity }) => identity)]);
    const statements = this.identities.flatMap(({ permissions, constructs }) => (
      [...permissions.statements, ...permissions.boundary?.statements ?? [], ...constructs.flatMap(({ available }) => available)]
    ));
    this.history = new History(this.facts, (caller) => this.identities.some((identity) => this.takesOver(identity, caller)), tagKeeper(statements));
  }

  /** Reads one file. What is wrong with it becomes a problem, and what it held until then still counts. */
  public async read(bytes: AsyncIterable<Uint8Array>, source: string): Promise<void> {
    const found = new Map<string, number>();
    let isOnePage = false;
    try {
      await readDocuments(bytes, source, (document, line) => {
        const events = eventsIn(document);
        isOnePage = events ? hasNextPage(document) : isOnePage;
        for (const problem of events?.map((event) => this.history.add(event, source)) ?? [this.readOther(document, source)]) {
          if (problem !== undefined && !found.has(problem)) {
            found.set(problem, line);
          }
        }
      });
    } catch (error) {
      this.fail(readFailure(error, source), source);
    }
    found.forEach((line, problem) => this.fail(new InputError(source, problem, line), source));
    if (isOnePage) {
      this.fail(new InputError(source, ONE_PAGE), source);
    }
  }

  /** Records bad input. Any other error goes on. */
  public fail(error: unknown, source: string): void {
    if (!(error instanceof InputError)) {
      throw error;
    }
    this.problems.set(error.message, { source });
  }

  /** The histories that an identity is judged on: those of what it replaces, and its own if it is in use already. */
  public historiesOf(identity: Principal): CallerHistory[] {
    return [...this.history.callers.values()].flatMap(({ name, history }) => (history && this.takesOver(identity, name) ? [history] : []));
  }

  public hasCallsBy({ caller, identity }: Replacement): boolean {
    return this.historiesOf(identity).some(({ name }) => isCaller(name, caller, identity.stack.account));
  }

  /** Where an identity will be. What its stack leaves open is taken from where most of its calls went, or else from the input's ARNs. */
  public homeOf(identity: Principal): Place {
    const calls = this.historiesOf(identity)
      .flatMap(({ name, regions }) => regions.map(([region, count]) => [`${region}:${name.account}`, count] as const));
    const [[likeliest] = ['']] = (calls.length > 0 ? calls : [...this.places]).sort((a, b) => b[1] - a[1]);
    const [region, account] = likeliest.split(':');
    const { stack } = identity;
    const home = stack.region ?? (region || NOWHERE.region);
    return {
      partition: stack.partition ?? this.historiesOf(identity)[0]?.name.partition ?? partitionOf(home) ?? 'aws',
      region: home,
      account: stack.account ?? account ?? this.historiesOf(identity)[0]?.name.account ?? NOWHERE.account,
    };
  }

  private takesOver(identity: Principal, caller: CallerName): boolean {
    return isPrincipal(caller, identity)
      || this.replacements.some((replacement) => replacement.identity === identity && isCaller(caller, replacement.caller, identity.stack.account));
  }

  private readOther(document: unknown, source: string): string | undefined {
    try {
      if (!this.objects.read(document, source) && !readInventory(document, this.facts, source)) {
        return UNKNOWN_KIND;
      }
    } catch (error) {
      this.fail(error, source);
    }
    for (const { region, account } of textsIn(document).filter((text) => text.startsWith('arn:')).map(fieldsOf)) {
      if (partitionOf(region) && /^\d{12}$/.test(account)) {
        this.places.set(`${region}:${account}`, (this.places.get(`${region}:${account}`) ?? 0) + 1);
      }
    }
    return undefined;
  }
}
