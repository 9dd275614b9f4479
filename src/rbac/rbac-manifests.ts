import { Names } from 'aws-cdk-lib';
import type { IClusterRef } from 'aws-cdk-lib/aws-eks';
import { Construct, Dependable, IConstruct, IDependable } from 'constructs';
import { APPLIED_BY, RBAC_RECORD, RbacRecord, RECORD_VERSION } from '../app-model/record';
import { RecordWriter } from '../permissions/record';
import { PropError } from '../private/prop-error';
import { formatYaml } from '../private/yaml';
import type { Manifest } from './private/manifests';
import type { Refuse } from './private/validation';
import type { RbacRisk } from './rbac-risk';

/** The clusters of aws-eks and aws-eks-v2 both have this method, but share no interface that declares it. */
interface ManifestTarget {
  addManifest(id: string, ...manifests: Record<string, any>[]): unknown;
}

/** Kubernetes objects, to be applied to an EKS cluster or written out for `kubectl apply` and `oc apply`. */
export abstract class RbacManifests extends Construct {
  /** @internal */
  protected abstract readonly _manifests: readonly Manifest[];

  /** What `applyTo` has added, which lives under the clusters and not under this construct. */
  private readonly applied: IConstruct[] = [];

  protected constructor(scope: Construct, id: string) {
    super(scope, id);
    dependableOn(() => [this, ...this.applied], this);
  }

  /** Copies of the objects, in the order in which to apply them. */
  public get manifests(): Record<string, any>[] {
    return JSON.parse(JSON.stringify(this._manifests));
  }

  /** The objects as a YAML stream, which is empty if there are none. */
  public toYaml(): string {
    return formatYaml(this._manifests);
  }

  /**
   * Applies the objects to a cluster of `aws-eks` or `aws-eks-v2` when its stack is deployed.
   *
   * `node.addDependency`, from this construct or on it, orders what is applied.
   */
  public applyTo(cluster: IClusterRef): void {
    if (!hasAddManifest(cluster)) {
      this._refuse('cluster', 'has no addManifest method',
        'Pass a Cluster of aws-eks or aws-eks-v2, or one from Cluster.fromClusterAttributes. For any other, give toYaml() to kubectl or oc.');
    }
    if (this._manifests.length === 0) {
      return;
    }
    const added = cluster.addManifest(Names.uniqueId(this), ...this.manifests);
    if (Construct.isConstruct(added)) {
      added.node.addDependency(dependableOn(() => this.node.dependencies));
      this._track(added);
      this.node.addMetadata(APPLIED_BY, added.node.path);
    }
  }

  /**
   * Leaves the objects in the cloud assembly for `report` and `diff`, which would otherwise miss those that no stack applies.
   *
   * @param construct the name of the public class
   * @internal
   */
  protected _record(construct: string, risks: readonly RbacRisk[] = []): void {
    const writer = new RecordWriter(this);
    const record: RbacRecord = { version: RECORD_VERSION, construct, manifests: writer.marked(this._manifests), risks };
    writer.write(RBAC_RECORD, record);
  }

  /**
   * Makes whatever depends on this construct depend on `added` too.
   *
   * @internal
   */
  protected _track(added: IConstruct): void {
    this.applied.push(added);
  }

  /** @internal */
  protected _refuse(...[prop, problem, fix]: Parameters<Refuse>): never {
    throw new PropError(this, prop, problem, fix);
  }
}

function hasAddManifest(cluster: IClusterRef): cluster is IClusterRef & ManifestTarget {
  return typeof (cluster as Partial<ManifestTarget> | undefined)?.addManifest === 'function';
}

/** Asks for the roots at synthesis, so that the order of `applyTo` and `addDependency` does not matter. */
function dependableOn(roots: () => IConstruct[], target: IDependable = {}): IDependable {
  Dependable.implement(target, { get dependencyRoots() { return roots(); } });
  return target;
}
