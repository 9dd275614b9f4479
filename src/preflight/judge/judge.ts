import { limitedByBoundary } from './boundary';
import { hasVpc, iamRequest, isNew, KnownResource } from './context';
import { Deployment } from './deployment';
import { Resolved, Resolver } from './resolve';
import { Answer, Ruling } from './ruling';
import { AppModel, LinkedStatement, Principal } from '../../app-model/model';
import { resourceTagOf } from '../../policy/conditions';
import { Permissions } from '../../policy/document';
import { Decision, describeMissing, evaluate } from '../../policy/evaluate';
import { Request } from '../../policy/request';
import { Missing as Undecided } from '../../policy/statement-match';
import { asWritten, replacePlaceholders } from '../../policy/text';
import { remembered } from '../../private/maps';
import { adviceFor } from '../advice/advice';
import { changesTags } from '../calls/derive';
import { Facts } from '../facts/facts';
import { KnownTags, TagHistory } from '../facts/tag-history';
import { splitAt } from '../facts/timeline';
import { describeResource } from '../lookups';
import { Missing, NeededRequest, UNTOLD } from '../need';
import { Place } from '../place';

/** The calls whose subnets, groups and interfaces must all be in one VPC. */
const WITHIN_ONE_VPC = ['ec2:RunInstances', 'ec2:CreateNetworkInterface'];

/** What an inventory shows of a resource besides its tags, by the key that reads it. */
const ATTRIBUTES = new Map([['ec2:vpc', 'VPC'], ['ec2:owner', 'owner']]);

const NO_TAGS: KnownTags = { tags: new Map(), isWhole: true };

/** When a trail shows a call, in order, and by whom. Without it, the call is yet to come. */
export interface Occasions {
  readonly times: number[];
  readonly caller: string;
}

/** Decides the requests of one principal. */
export class Judge {
  /** The props that turn on a statement which some request needs, or may. */
  public readonly neededProps = new Set<string>();
  private readonly deployment: Deployment;
  /** What was not read is said once for the principal, and not for every request. */
  private readonly permissions: Permissions<LinkedStatement>;
  private readonly allowedForAnyId = new Map<string, boolean>();
  private readonly resolvers = new Map<string, Resolver>();

  constructor(app: AppModel, private readonly principal: Principal, private readonly home: Place, private readonly facts: Facts) {
    const { statements, boundary } = principal.permissions;
    this.deployment = new Deployment(app, principal, home, facts);
    this.permissions = { statements, boundary: boundary?.unread?.length ? undefined : boundary };
  }

  /** What holds for the principal whatever it calls: a boundary that refuses its own grants. */
  public ruleOnBoundary(): Ruling[] {
    return limitedByBoundary(this.principal, this.home, this.deployment.placeholders);
  }

  /** Rules on the requests of one call, once for each state in which it found their resources. */
  public rule(requests: readonly NeededRequest[], place: Place, occasions?: Occasions): Ruling[] {
    const resolver = this.resolverIn(place);
    return requests.flatMap((request) => splitAt(occasions?.times ?? [Infinity], resolver.changeTimes(request.resource)).flatMap((run) => (
      resolver.resolve(request.resource, run[0]).flatMap((resolved) => {
        const [arn] = resolved.arns;
        const history = isNew(request, arn) ? undefined : this.facts.resources.tagHistoryOf(arn);
        const described = this.facts.resources.descriptionOf(arn);
        const vpcId = described.vpcId ?? (hasVpc(arn) ? this.vpcOf(requests, request.action) : undefined);
        return splitAt(run, history?.times ?? []).map((times) => {
          const tags = tagsMet(history, request, occasions && { time: times[0], caller: occasions.caller });
          const ruling = this.ruleOn(request, resolved, { vpcId, tags, ownerId: described.ownerId, ownerAlias: described.ownerAlias }, place);
          return { ...ruling, action: request.action, resource: arn.replaceAll(UNTOLD, '?'), count: times.length, time: occasions && times[0] };
        });
      })
    )));
  }

  /** Most requests are allowed whatever the ID of their resource, and then one evaluation serves for all that are otherwise equal. */
  private ruleOn(needed: NeededRequest, resolved: Resolved, known: Omit<KnownResource, 'arn'>, place: Place): Answer {
    const [arn] = resolved.arns;
    if (resolved.arns.length === 1 && !needed.caveat && arn.includes('/') && !isNew(needed, arn)) {
      const anyId = arn.slice(0, arn.lastIndexOf('/') + 1) + UNTOLD;
      const { action, context, untoldKeys } = needed;
      const key = JSON.stringify([action, context, untoldKeys, anyId, place, known, [...known.tags.tags]]);
      const isAllowed = remembered(this.allowedForAnyId, key, () => {
        const { verdict, deciding } = evaluate(this.permissions, iamRequest(needed, { ...known, arn: anyId }, place, this.deployment.placeholders));
        this.markNeeded(verdict === 'allow' ? deciding : []);
        return verdict === 'allow';
      });
      if (isAllowed) {
        return { verdict: 'allowed' };
      }
    }
    return this.decide(needed, resolved, known, place);
  }

  private markNeeded(statements: readonly LinkedStatement[]): void {
    statements.forEach(({ rationale }) => rationale?.prop && this.neededProps.add(rationale.prop));
  }

  private decide(needed: NeededRequest, resolved: Resolved, known: Omit<KnownResource, 'arn'>, place: Place): Answer {
    const requests = resolved.arns.map((arn) => iamRequest(needed, { ...known, arn }, place, this.deployment.placeholders));
    const decisions = requests.map((request) => evaluate(this.permissions, request));
    decisions.forEach(({ deciding }) => this.markNeeded(deciding));

    if (decisions.every(({ verdict }) => verdict === 'allow')) {
      return needed.caveat ? unknown([needed.caveat]) : { verdict: 'allowed' };
    }
    if (decisions.every(({ verdict }) => verdict.endsWith('deny'))) {
      return this.refuse(needed, resolved, requests[0], decisions[0]);
    }
    const untold = [resolved.missing, needed.missing, needed.doubt].find(Boolean);
    const missing = decisions.flatMap((decision) => decision.missing).map((item) => this.missingFor(item, resolved.arns[0], untold));
    return unknown(untold && decisions.some(({ verdict }) => verdict !== decisions[0].verdict) ? [untold, ...missing] : missing);
  }

  private refuse(needed: NeededRequest, resolved: Resolved, request: Request, decision: Decision<LinkedStatement>): Answer {
    const isOwn = needed.advice !== undefined && decision.verdict === 'implicit-deny' && !decision.isByBoundary;
    const advice = isOwn ? { advice: needed.advice, prop: needed.prop } : adviceFor(this.principal, request, decision);
    const [unread] = decision.verdict === 'implicit-deny' && !decision.isByBoundary ? this.principal.permissions.unread ?? [] : [];
    const doubt = needed.doubt ?? resolved.doubt ?? (unread && { what: `whether ${asWritten(unread)} allows it` });
    if (!doubt) {
      return { verdict: 'refused', ...advice };
    }
    const open = unknown([doubt]);
    const ifNeeded = needed.resource === UNTOLD ? '' : ` If the permission is needed: ${advice.advice}`;
    return { ...open, prop: advice.prop, advice: open.advice + ifNeeded };
  }

  private missingFor(item: Undecided, arn: string, untold: Missing | undefined): Missing {
    const { kind, name } = item;
    const attribute = kind === 'key' && (resourceTagOf(name) ? 'tags' : ATTRIBUTES.get(name.toLowerCase()));
    if (kind === 'placeholder') {
      return this.deployment.missing(name);
    }
    if (attribute && !(untold && arn.includes(UNTOLD))) {
      return describeResource(arn, attribute);
    }
    return (kind === 'key' || kind === 'resource') && untold ? untold : { what: asWritten(describeMissing(item)) };
  }

  private vpcOf(requests: readonly NeededRequest[], action: string): string | undefined {
    const companions = (WITHIN_ONE_VPC.includes(action) ? requests : [])
      .flatMap(({ resource }) => (typeof resource === 'string' && hasVpc(resource) ? resource : []));
    return companions.map((arn) => this.facts.resources.descriptionOf(arn).vpcId).find(Boolean);
  }

  private resolverIn(place: Place): Resolver {
    return remembered(this.resolvers, `${place.region}:${place.account}`, () => {
      const arns = this.permissions.statements.flatMap(({ resources }) => resources);
      return new Resolver(this.facts, place, arns.map((arn) => replacePlaceholders(arn, (name) => this.deployment.placeholders[name] ?? '*')));
    });
  }
}

function tagsMet(history: TagHistory | undefined, { action }: NeededRequest, call?: { time: number; caller: string }): KnownTags {
  return history?.at(call, changesTags(action)) ?? NO_TAGS;
}

/** One command at a time: the next run says whether more is missing. */
function unknown(missing: readonly Missing[]): Answer & { advice: string } {
  const { what, command } = missing.find((item) => item.command) ?? missing[0];
  return { verdict: 'unknown', advice: `The input does not show ${what.replaceAll(UNTOLD, '?')}.`, command };
}
