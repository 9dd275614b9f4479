import { Change, describeClause, HolderChanges, Restoration, toChange } from './change';
import { Holder, titleOf } from './holders';
import { Pair } from './pairing';
import { powerChanges, powersBeyond } from './powers';
import { Side, Traced } from './side';
import { statementChanges } from './statement-changes';
import { Attachment, LinkedStatement } from '../../app-model/model';
import { covers, StatementSet } from '../../policy/compare';
import { ALLOW_ALL, existsWith, isCertain } from '../../policy/document';
import { unique } from '../../private/words';

type Changes = Pick<HolderChanges, 'gained' | 'lost'>;

/** Compares one holder on the old side with itself on the new. */
export class HolderComparison {
  private readonly holder: Holder;
  private readonly old?: Holder;
  private readonly current?: Holder;

  /**
   * @param livesOn whether the holder is there after the change. If it is not, no loss of its is a widening.
   * @param followMoves respells the old side's references as the new side has them
   */
  constructor({ old, current }: Pair, private readonly livesOn: boolean, private readonly followMoves?: (text: string) => string) {
    [this.old, this.current, this.holder] = [old, current, (current ?? old)!];
  }

  public compare(): HolderChanges {
    const { old, current, holder } = this;
    const all = [this.trust(), this.statements(), this.boundary(), this.powers()];
    // That it came or went says more than its existence, which is listed only where there is nothing else to show.
    const listed = (changes: Change[]): Change[] => changes.filter(({ kind }) => kind !== 'identity' || changes.length === 1 || (old && current));
    return {
      kind: holder.kind,
      path: holder.path,
      title: titleOf(holder),
      oldPath: old && old.path !== holder.path ? old.path : null,
      status: !old ? 'added' : !current ? 'removed' : 'changed',
      migrated: old?.constructs.length === 0 && Boolean(current?.constructs.length) && old.statements.length > 0,
      gained: listed(all.flatMap(({ gained }) => gained)),
      lost: listed(all.flatMap(({ lost }) => lost)),
    };
  }

  private trust(): Changes {
    const [before, after] = this.sides(this.old?.trust, this.current?.trust);
    // The trust of a role that the app has stopped defining is not known.
    const isUnknown = this.current !== undefined && !this.current.resource;
    return {
      gained: statementChanges('trust', after, before, { isGain: true, widens: (part) => part.effect === 'Allow' && after.notDenied([part]).length > 0 }),
      lost: statementChanges('trust', before, after, {
        widens: (part) => part.effect === 'Deny' && (isUnknown || after.notDenied(after.allowed.within(part)).length > 0),
      }),
    };
  }

  private statements(): Changes {
    const kind = this.holder.kind === 'resource' ? 'resource-policy' : 'permission';
    const [before, after] = this.sides(this.old?.statements, this.current?.statements);
    const boundary = this.sureBoundary();
    const usable = (parts: Traced[]): Traced[] => (
      after.notDenied(boundary?.notDenied(parts.flatMap((part) => boundary.allowed.within(part))) ?? parts)
    );
    const isNew = (allow: Traced): boolean => usable([allow]).some((part) => part === allow || before.allowed.beyond(part).length > 0);
    // A Deny that held back no Allow of its own side is there against those of other policies.
    const isForOwnAllows = ({ source }: Traced): boolean => ['role', 'user'].includes(this.holder.kind) && this.current?.isPartlyUnread === false
      && before.limitsAnAllow(source);
    const opens = (deny: Traced): boolean => this.livesOn && (!isForOwnAllows(deny) || usable(after.allowed.within(deny)).length > 0);
    const gained = statementChanges(kind, after, before, { isGain: true, widens: (part) => part.effect === 'Allow' && isNew(part) });
    const lost = statementChanges(kind, before, after, { widens: (part) => part.effect === 'Deny' && opens(part), restoredBy: this.restorations() });
    return { gained: [...gained, ...wholePolicies(gained, this.old)], lost: [...lost, ...wholePolicies(lost, this.current)] };
  }

  private sureBoundary(): Side | undefined {
    const boundary = this.current?.boundaries.find((attachment) => isCertain(attachment) && !attachment.policy.isUnread);
    return boundary && new Side(boundary.policy.statements, this.holder.stack.partition);
  }

  /** The props under which the new side's constructs would grant some of a lost permission. */
  private restorations(): (part: Traced) => Restoration[] {
    let offers: { granted: StatementSet; restoration: Restoration }[] | undefined;
    return (part) => {
      offers ??= (this.current?.constructs ?? []).flatMap(({ available }) => available).flatMap((statement) => {
        const { prop, inverse = false } = statement.rationale;
        return prop === undefined ? [] : [{ granted: new StatementSet([statement], this.holder.stack.partition), restoration: { prop, inverse } }];
      });
      return part.effect === 'Deny' ? [] : offers.filter(({ granted }) => granted.within(part).length > 0).map(({ restoration }) => restoration);
    };
  }

  /** A boundary also caps what is attached outside the app, so it counts by its own width and not by the policies under it. */
  private boundary(): Changes {
    const [olds, currents] = [this.old?.boundaries ?? [], this.current?.boundaries ?? []];
    const whole = ({ policy, onlyIf }: Attachment, widens: boolean): Change => (
      toChange('boundary', { effect: 'Deny', resources: [policy.arn ?? policy.path], conditions: onlyIf.map(describeClause), widens })
    );
    const isSame = (old: Attachment, current: Attachment): boolean => (this.followMoves?.(old.policy.arn!) ?? old.policy.arn) === current.policy.arn;
    const successors = olds.map((old) => {
      const standing = currents.filter((current) => existsWith(current, old));
      return standing.find((current) => isSame(old, current)) ?? standing.find(({ policy }) => !policy.isUnread && !old.policy.isUnread);
    });
    const changes = olds.map((old, index): Changes => {
      const successor = successors[index];
      if (successor === undefined) {
        return { gained: [], lost: [whole(old, this.livesOn)] };
      }
      const [before, after] = this.sides(old.policy.statements, successor.policy.statements);
      return {
        gained: statementChanges('boundary', after, before, { isGain: true, widens: ({ effect }) => effect === 'Allow' }),
        lost: statementChanges('boundary', before, after, { widens: ({ effect }) => effect === 'Deny' }),
      };
    });
    const added = currents.filter((current) => !olds.some((old, index) => successors[index] === current && existsWith(old, current)));
    return {
      gained: [...added.map((current) => whole(current, false)), ...changes.flatMap(({ gained }) => gained)],
      lost: changes.flatMap(({ lost }) => lost),
    };
  }

  private powers(): Changes {
    const [before, after] = [this.old?.powers ?? [], this.current?.powers ?? []];
    const { followMoves } = this;
    const respelt = followMoves ? before.map((power) => ({ ...power, scopes: power.scopes.map((scope) => scope.map(followMoves)) })) : before;
    // No policy can allow more than an administrator had.
    const wasAdministrator = (): boolean => covers(this.sides(this.old?.statements, [])[0].allows, [ALLOW_ALL]);
    return {
      gained: powerChanges(powersBeyond(after, respelt), true).map((change) => ({ ...change, widens: change.kind !== 'policy' || !wasAdministrator() })),
      lost: powerChanges(powersBeyond(respelt, after), false),
    };
  }

  private sides(before: readonly LinkedStatement[] = [], after: readonly LinkedStatement[] = []): [Side, Side] {
    const { partition } = this.holder.stack;
    return [new Side(before, partition, this.followMoves), new Side(after, partition)];
  }
}

/** The AWS managed policies behind some changes, if the other side does not have them. */
function wholePolicies(changes: readonly Change[], other: Holder | undefined): Change[] {
  return unique(changes.flatMap(({ managedPolicy }) => managedPolicy ?? []))
    .filter((arn) => !other?.statements.some(({ policy }) => policy.path === arn))
    .map((arn) => toChange('policy', { resources: [arn], managedPolicy: arn, widens: changes.some((change) => change.managedPolicy === arn && change.widens) }));
}
