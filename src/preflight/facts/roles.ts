import { Timeline, timelineIn } from './timeline';
import { fieldsOf } from '../../policy/arns';
import { lastPartOf } from '../place';

/** A role that a call put into a profile or took out of it. */
interface Move {
  readonly time: number;
  readonly roleName: string;
  readonly isAdded: boolean;
}

/** The paths of roles and instance profiles, which calls leave out, and which role each profile holds. */
export class Roles {
  private readonly arns = new Map<string, string>();
  private readonly heldToday = new Map<string, readonly string[]>();
  private readonly moves = new Map<string, Timeline<Move>>();

  /** Records the ARN of a role or an instance profile. */
  public add(arn: string): void {
    const { account, resource } = fieldsOf(arn);
    this.arns.set(keyOf(account, resource.split('/')[0], arn), arn);
  }

  /** Records what an inventory says that a profile holds today. */
  public describeProfile(profileArn: string, roleArns: readonly string[]): void {
    [profileArn, ...roleArns].forEach((arn) => this.add(arn));
    this.heldToday.set(keyOf(fieldsOf(profileArn).account, 'instance-profile', profileArn), roleArns.map(lastPartOf));
  }

  public move(account: string, profile: string, move: Move): void {
    timelineIn(this.moves, keyOf(account, 'instance-profile', profile), (a, b) => Number(a.isAdded) - Number(b.isAdded)).add(move);
  }

  public arnOf(account: string, type: 'role' | 'user' | 'instance-profile', name: string): string | undefined {
    return this.arns.get(keyOf(account, type, name));
  }

  /** The names of the roles in a profile, at a time or today, if that is known. */
  public heldBy(account: string, profile: string, time = Infinity): readonly string[] | undefined {
    const key = keyOf(account, 'instance-profile', profile);
    const { last, next } = this.moves.get(key)?.around(time) ?? {};
    if (next !== undefined && !next.isAdded) {
      return [next.roleName];
    }
    const today = next === undefined ? this.heldToday.get(key) : undefined;
    return today?.length || !last?.isAdded ? today : [last.roleName];
  }

  /** The times at which the trail shows a profile's role to change. */
  public moveTimes(account: string, profile: string): number[] {
    return this.moves.get(keyOf(account, 'instance-profile', profile))?.times ?? [];
  }
}

/** IAM's names ignore case, and are unique in an account whatever their paths. */
function keyOf(account: string, type: string, nameOrArn: string): string {
  return `${account}:${type}/${lastPartOf(nameOrArn).toLowerCase()}`;
}
