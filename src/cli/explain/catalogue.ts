import { append } from '../../private/maps';

/** One component's permissions, over all its configurations. `catalogue.json` is generated from the constructs. */
export interface CatalogueEntry {
  /** The constructs that share them, such as a role and its user twin. */
  readonly constructs: readonly string[];
  /** As `namespace/name`. */
  readonly serviceAccounts: readonly string[];
  /** Whether instances hold the role by default. */
  readonly forInstances: boolean;
  /** The props that are on unless the user turns them off. */
  readonly onByDefault: readonly string[];
  /** The Helm values through which the controller learns its cluster's name. */
  readonly clusterValues: readonly string[];
  readonly statements: readonly CatalogueStatement[];
  /** For the actions that only some configurations have, props that decide it. */
  readonly decidedBy: Readonly<Record<string, readonly string[] | undefined>>;
}

export interface CatalogueStatement {
  readonly actions: readonly string[];
  readonly reason: string;
  readonly prop?: string;
  readonly neededBy?: string;
  /** The service whose linked role it lets AWS create. */
  readonly linkedService?: string;
  /** The keys that its conditions test, other than the region. */
  readonly conditionKeys?: readonly string[];
  readonly anyResource?: boolean;
}

/** How one component grants one action. */
export interface Offer {
  readonly entry: CatalogueEntry;
  readonly statements: readonly CatalogueStatement[];
}

export function catalogue(): readonly CatalogueEntry[] {
  // The type import makes the compiler ship the file; `require` puts off reading it until now.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./catalogue.json') as typeof import('./catalogue.json');
}

export function entryFor(construct: string): CatalogueEntry | undefined {
  return catalogue().find(({ constructs }) => constructs.includes(construct));
}

/** The construct to recommend: a role rather than its user twin. */
export function nameOf({ constructs }: CatalogueEntry): string {
  return constructs.find((name) => name.endsWith('Role')) ?? constructs[0];
}

let offers: Map<string, Offer[]> | undefined;

/** The components that grant each action. */
export function offersByAction(): ReadonlyMap<string, readonly Offer[]> {
  if (!offers) {
    offers = new Map();
    for (const entry of catalogue()) {
      for (const action of new Set(entry.statements.flatMap(({ actions }) => actions))) {
        append(offers, action, { entry, statements: entry.statements.filter(({ actions }) => actions.includes(action)) });
      }
    }
  }
  return offers;
}

export function offersOf(action: string): readonly Offer[] {
  return offersByAction().get(action) ?? [];
}
