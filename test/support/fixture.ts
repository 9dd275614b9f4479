import * as fs from 'node:fs';
import * as path from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { Request } from './simulate';
import { CLUSTER } from './world';
import { familyOf } from '../../scripts/family';

/** One AWS call that a component must be able to make, or must not. */
export interface Case {
  readonly id: string;
  readonly expect: 'allow' | 'deny';
  readonly needs: string[];
  readonly why: string;
  readonly requests: Request[];
}

type Props = (stack: Stack, clusterName: string) => object;

/** How to build one construct for its cases. Each `*.fixture.ts` file exports a list of these as `fixtures`. */
export interface Fixture {
  /** Unique among the fixtures. @default the construct's name */
  readonly title?: string;
  readonly construct: new (scope: Construct, id: string, props: any) => any;
  /** Files in test/cases, without `.json`. */
  readonly cases: string[];
  /** The props for `needs: []`. */
  readonly props: Props;
  /** The props for each `needs` entry that adds to the others. */
  readonly features: Record<string, Props>;
  /** The props for each `needs` entry that takes something away, and so is never part of "every feature". */
  readonly alternatives?: Record<string, Props>;
  /** Alternatives whose policies depend on whether the name is known at synthesis, each with the reason. */
  readonly needsLiteralName?: Record<string, string>;
  /** Actions that no allow case and no hidden dependency calls for, each with the reason why it stays. */
  readonly keptOnUpstreamsWord?: Record<string, string>;
}

export function titleOf(fixture: Fixture) {
  return fixture.title ?? fixture.construct.name;
}

/** What a role and its twins share, fit for a file name. */
export function familyOfFixture(fixture: Fixture) {
  return fixture.title?.replaceAll(' ', '-') ?? familyOf(fixture.construct.name);
}

export function readCases(file: string): Case[] {
  return JSON.parse(fs.readFileSync(path.join(__dirname, '..', 'cases', `${file}.json`), 'utf8')).cases;
}

export function knows(fixture: Fixture, needs: readonly string[]) {
  return needs.every((need) => need in fixture.features || need in (fixture.alternatives ?? {}));
}

export function build(fixture: Fixture, stack: Stack, needs: readonly string[] = [], clusterName = CLUSTER, id = 'Subject') {
  const all = { ...fixture.features, ...fixture.alternatives };
  const props = needs.map((need) => {
    if (!all[need]) {
      throw new Error(`The fixture of ${titleOf(fixture)} has no props for "${need}".`);
    }
    return all[need](stack, clusterName);
  });
  return new fixture.construct(stack, id, Object.assign(fixture.props(stack, clusterName), ...props));
}

/** Between them these reach every statement: no feature, every feature, and every feature with each alternative. */
export function configurations(fixture: Fixture) {
  const features = Object.keys(fixture.features);
  return [[], features, ...Object.keys(fixture.alternatives ?? {}).map((alternative) => [...features, alternative])];
}

export function allFixtures(): Fixture[] {
  const root = path.join(__dirname, '..');
  return fs.readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.fixture.ts'))
    .sort()
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    .flatMap((file) => require(path.join(root, file)).fixtures);
}
