import { KubernetesObject } from './field';
import { InventoryIndex } from './inventory-index';
import { ObjectStore } from './store';
import { Principal } from '../../app-model/model';
import { Facts } from '../facts/facts';
import { NeededRequest } from '../need';
import { Place } from '../place';

/** What a reader knows beside its own object. */
export interface Scene {
  readonly identity: Principal;
  readonly place: Place;
  readonly facts: Facts;
  readonly objects: ObjectStore;
  readonly inventory: InventoryIndex;
  /** The name that the controller writes in its tags: as the objects show it, or else as the identity expects it. */
  readonly cluster?: string;
  /** The controller's flags, without their dashes, and its environment. Absent unless its Deployment is in the input. */
  readonly settings?: ReadonlyMap<string, string>;
  /** Says once what holds for every object and was not checked. */
  note(text: string): void;
}

/** The requests that an object makes its controller send, or `undefined` if it is another controller's. */
export type Reader = (object: KubernetesObject, scene: Scene) => NeededRequest[] | undefined;

/** A program that turns Kubernetes objects into calls to AWS. */
export interface Controller {
  /** The classes of the constructs that give it its permissions. */
  readonly constructs: readonly string[];
  /** By resource, as kubectl names it. */
  readonly readers: Readonly<Record<string, Reader>>;
  /** The other resources that its readers look at. */
  readonly consults?: readonly string[];
  /** The last parts of its image's name, and the flag or variable that names its cluster. */
  readonly deployment?: { readonly image: string; readonly label: string; readonly clusterSetting: string };
  /** The cluster that an object says it belongs to. */
  readonly clusterOf?: (object: KubernetesObject, objects: ObjectStore) => string | undefined;
  /** Whether it runs in one cluster and manages others, so that an object may be none of the assembly's business. */
  readonly managesOthers?: boolean;
}

export const DEPLOYMENTS = 'deployments.apps';

/** The flags and variables of the controller's container, if this is its Deployment. */
export function settingsIn(deployment: KubernetesObject, image: string): Map<string, string> | undefined {
  const container = deployment.items('spec', 'template', 'spec', 'containers')
    .find((each) => `/${each.text('image')}`.replace(/(:[\w.-]+)?(@.*)?$/, '').endsWith(`/${image}`));
  if (!container) {
    return undefined;
  }
  const variables = new Map(container.items('env').map((each) => [each.text('name') ?? '', each.text('value') ?? `$(${each.text('name')})`]));
  const words = [...container.texts('command'), ...container.texts('args')]
    .map((word) => word.replace(/\$\((\w+)\)/g, (reference, name) => variables.get(name) ?? reference));
  const flags = words.flatMap((word, index): [string, string][] => {
    const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/.exec(word) ?? [];
    const next = words[index + 1];
    return name === undefined ? [] : [[name, value ?? (next === undefined || next.startsWith('-') ? 'true' : next)]];
  });
  return new Map([...variables, ...flags]);
}

/** Whether one of the identity's constructs has a prop set. */
export function hasProp({ identity }: Scene, prop: string): boolean {
  return identity.constructs.some(({ props }) => props.includes(prop));
}
