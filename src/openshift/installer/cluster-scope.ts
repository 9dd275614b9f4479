import { Token } from 'aws-cdk-lib';
import { allOf, condition, Conditions, namesTagKeys, onlyTagKeys, requestTag, resourceTag } from '../../permissions/conditions';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { bounded, residual, tagOnCreate } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';
import { clusterApiTag, clusterTag, OWNED, SHARED } from '../../permissions/tags';

/** How much of the cluster's name the installer keeps in the infrastructure ID. */
const NAME_LENGTH_IN_ID = 21;

/** A statement before it is confined. */
export type Draft = Omit<Grant, 'wildcard'>;

/** Confines statements to one cluster if its infrastructure ID is known, and otherwise states that they are not. */
export class ClusterScope {
  /** The infrastructure ID, or else a pattern that every ID for this cluster's name matches. */
  public readonly id: string;

  constructor(private readonly infrastructureId: string | undefined, clusterDomain: string) {
    const [firstLabel] = clusterDomain.split('.');
    const stem = Token.isUnresolved(clusterDomain) ? '' : firstLabel.replace(/[_-]+/g, '-').slice(0, NAME_LENGTH_IN_ID).replace(/-?$/, '-');
    this.id = infrastructureId ?? `${stem}*`;
  }

  /** For resources whose ARNs hold `id`. */
  public named(draft: Draft): Grant {
    if (this.infrastructureId === undefined) {
      return unconfined(draft, 'Without infrastructureId, this also reaches any cluster whose name starts like this one\'s.');
    }
    return draft.resources.some((resource) => resource.includes('*')) ? bounded(draft) : draft;
  }

  /** For resources that have the cluster's tag. */
  public owned(draft: Draft): Grant[] {
    return this.withTag(draft, [clusterTag]);
  }

  /** For network resources, on which Cluster API may leave only its own tag, and Terraform only the cluster's. */
  public ownedNetwork(draft: Draft): Grant[] {
    return this.withTag(draft, [clusterTag, clusterApiTag]);
  }

  /** Creates resources that carry the cluster's tag from the start. The calls must all belong to one service. */
  public created(...creations: Draft[]): Grant[] {
    return this.createdWithTag(creations, [clusterTag]);
  }

  /** Creates network resources, which carry either tag from the start. */
  public createdNetwork(...creations: Draft[]): Grant[] {
    return this.createdWithTag(creations, [clusterTag, clusterApiTag]);
  }

  /** Writes the cluster's tag on what a call creates, where the call itself is allowed without it. */
  public mayTagOnCreate(actions: readonly string[], resources: readonly string[]): Grant[] {
    return this.infrastructureId === undefined ? [] : [tagOnCreate({ actions, resources, tags: requestTag(clusterTag(this.id), OWNED) })];
  }

  /** The call writes or removes the cluster's tag, and no other. */
  public onlyClusterTag(): Conditions {
    return allOf(namesTagKeys(), this.noOtherTag());
  }

  /** The call names no tag but the cluster's. */
  public noOtherTag(): Conditions {
    return this.infrastructureId === undefined
      ? condition('ForAllValues:StringLike', 'aws:TagKeys', clusterTag(this.id))
      : onlyTagKeys([clusterTag(this.id)]);
  }

  /** The call marks a resource as shared with the cluster, and never as the cluster's to delete. */
  public onlySharedMark(): Conditions {
    return allOf(this.onlyClusterTag(), this.infrastructureId === undefined ? undefined : requestTag(clusterTag(this.id), SHARED));
  }

  private createdWithTag(creations: readonly Draft[], keys: readonly ((id: string) => string)[]): Grant[] {
    if (this.infrastructureId === undefined) {
      return creations.map((creation) => unconfined(creation, 'Without infrastructureId, what it creates need not have this cluster\'s tag.'));
    }
    const [actions, resources] = [creations.flatMap((creation) => creation.actions), creations.flatMap((creation) => creation.resources)];
    return [
      ...keys.flatMap((key) => creations.map((creation) => bounded({ ...creation, conditions: requestTag(key(this.id), OWNED) }))),
      // The calls themselves demand a tag. Repeating the demand here, for each key, would outgrow the policy.
      tagOnCreate({ actions, resources, tags: {} }),
    ];
  }

  private withTag(draft: Draft, tags: readonly ((id: string) => string)[]): Grant[] {
    return this.infrastructureId === undefined
      ? [unconfined(draft, 'Without infrastructureId, this reaches every such resource in the region.')]
      : tags.map((tag) => bounded({ ...draft, conditions: resourceTag(tag(this.id), OWNED) }));
  }
}

function unconfined(draft: Draft, risk: string): Grant {
  return residual({ ...draft, risk: draft.risk ? `${draft.risk} ${risk}` : risk, findings: [...new Set([...draft.findings ?? [], UNBOUNDED_WRITE])] });
}
