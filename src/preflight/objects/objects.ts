import { doubted, undecided } from './calls';
import { Controller, DEPLOYMENTS, Scene, settingsIn } from './controller';
import { CONTROLLERS, controllersOf, resourcesOf } from './controllers';
import { KubernetesObject } from './field';
import { InventoryIndex } from './inventory-index';
import { clusterExpectedBy, Identities, route } from './routing';
import { ObjectStore } from './store';
import { Principal } from '../../app-model/model';
import { groupBy } from '../../private/maps';
import { Facts } from '../facts/facts';
import { Need, NeededRequest } from '../need';
import { Place } from '../place';

/** What envsubst, Helm, Flux or the kubelet has yet to fill in. */
const VARIABLE = /\$\{|\{\{|\$\(/;
const RENDERED = { what: 'the value of a variable in the object. Give the object as it is applied' };

/** The Kubernetes objects of the input, and what they make each controller ask of AWS. */
export class KubernetesObjects {
  private readonly store = new ObjectStore(new Set([DEPLOYMENTS, ...CONTROLLERS.flatMap(resourcesOf)]));
  private readonly noted = new Set<string>();

  /** What holds for all the objects that `needsOf` has judged, and was not checked. */
  public get notes(): string[] {
    return [...this.noted];
  }

  /** Takes one document, and says whether it was a Kubernetes object or a list of them. */
  public read(document: unknown, source: string): boolean {
    return this.store.read(document, source);
  }

  /** Call it once all input is read. It gives `undefined` if no object concerns the identity. */
  public needsOf(identity: Principal, place: Place, facts: Facts, identities: Identities = { all: [identity], chosen: [] }): Need[] | undefined {
    const controllers = controllersOf(identity).filter(({ readers }) => Object.keys(readers).some((resource) => this.store.all(resource).length > 0));
    if (controllers.length === 0) {
      return undefined;
    }
    const inventory = new InventoryIndex(facts.resources, place);
    const scene = { identity, place, facts, objects: this.store, inventory, note: (text: string) => this.noted.add(text) };
    const needs = controllers.flatMap((controller) => this.settingsOf(controller)
      .flatMap((settings) => this.needsThrough(controller, { ...scene, settings }, identities)));
    return needs.length > 0 ? needs : undefined;
  }

  /** Those of each of its Deployments, as any of them may act on an object. */
  private settingsOf({ deployment }: Controller): Scene['settings'][] {
    const all = deployment ? this.store.all(DEPLOYMENTS).flatMap((each) => settingsIn(each, deployment.image) ?? []) : [];
    return all.length > 0 ? groupBy(all, (settings) => [...settings]).map(([first]) => first) : [undefined];
  }

  private needsThrough(controller: Controller, scene: Scene, { all, chosen }: Identities): Need[] {
    const { deployment } = controller;
    const candidates = all.filter((identity) => controllersOf(identity).includes(controller));
    const expected = candidates.map(clusterExpectedBy);
    const configured = deployment && scene.settings?.get(deployment.clusterSetting);
    const objects = Object.entries(controller.readers).flatMap(([resource, read]) => this.store.all(resource).map((object) => (
      { object, read, cluster: [configured, controller.clusterOf?.(object, this.store)].find((name) => name && !VARIABLE.test(name)) }
    )));
    const servesSome = objects.some(({ cluster }) => cluster !== undefined && expected.includes(cluster));

    const needs = objects.flatMap(({ object, read, cluster }) => {
      if (controller.managesOthers && servesSome && cluster !== undefined && !expected.includes(cluster) && !expected.includes(undefined)) {
        scene.note(`The objects of the cluster ${cluster} were not judged, because no identity of the assembly is for that cluster.`);
        return [];
      }
      const { identities, doubt } = route(candidates, chosen, cluster);
      const requests = identities.includes(scene.identity) && read(object, { ...scene, cluster: cluster ?? clusterExpectedBy(scene.identity) });
      return requests ? [needOf(object, doubted(requests, doubt))] : [];
    });
    if (needs.length > 0 && deployment && (!scene.settings || VARIABLE.test(configured ?? ''))) {
      scene.note(`No Deployment of ${deployment.label} in the input shows its ${deployment.clusterSetting}, so that is taken to be the construct's cluster name.`);
    }
    return needs;
  }
}

function needOf({ origin }: KubernetesObject, requests: readonly NeededRequest[]): Need {
  const settled = (request: NeededRequest): NeededRequest => {
    const name = typeof request.resource === 'string' ? request.resource : request.resource.name;
    const isOpen = VARIABLE.test(name) || Object.entries(request.context ?? {}).some(([key, value]) => !key.includes('Tag') && VARIABLE.test(String(value)));
    return isOpen ? undecided(request.action, RENDERED)[0] : request;
  };
  return { origin, requests: requests.map(settled) };
}
