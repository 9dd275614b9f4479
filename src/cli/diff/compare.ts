import { Comparison, HolderChanges, isWidened, Uncompared } from './change';
import { HolderComparison } from './holder-comparison';
import { Holder, holdersIn, principalTagsIn } from './holders';
import { deployedAs, followMoves, Pair, pairUp } from './pairing';
import { AppModel, AppResource } from '../../app-model/model';
import { hasPlaceholder } from '../../policy/text';
import { mapTexts } from '../../private/json';
import { groupBy } from '../../private/maps';
import { NAMINGS } from '../../template/names';

/** With no policy, these let everyone through. */
const OPEN_WITHOUT_POLICY = ['AWS::EC2::VPCEndpoint', 'AWS::EFS::FileSystem'];

/** Unread types whose changes mostly have nothing to do with access, or that only limit it. Any other is a grant, such as a bucket's ACL. */
const NO_PLAIN_GRANT = /^Custom::(?!AWSCDK-EKS-KubernetesResource$)|^AWS::(CloudFormation|Organizations|Serverless|ServiceCatalog)::|::MODULE$/;

/** What each holder gained and lost between two apps. Those with no change are left out. */
export function compareApps(before: AppModel, after: AppModel): Comparison {
  const tagsRead = principalTagsIn(after.policies);
  const pairs = pairUp(holdersIn(before, tagsRead), holdersIn(after, tagsRead));
  const respell = followMoves(before, after, pairs);
  const [wasThere, isThere] = [existenceIn(before), existenceIn(after)];
  const compared = pairs.map((pair) => {
    const holder = (pair.current ?? pair.old)!;
    const changes = new HolderComparison(pair, pair.current !== undefined || isThere(holder), respell).compare();
    const stays = holder.kind === 'resource' && wasThere(holder) && isThere(holder);
    return { pair, changes: stays ? ofStandingResource(changes, holder) : changes };
  });

  const widened = new Set(compared.filter(({ changes }) => isWidened(changes)).map(({ pair }) => pair.current?.principal));
  // What a group or a policy changes shows under those who hold it, unless they had it already.
  const isShown = ({ old, current }: Pair, changes: HolderChanges): boolean => {
    const heldBy = [...old?.heldBy ?? [], ...current?.heldBy ?? []];
    const isOnBothSides = (old !== undefined && current !== undefined) || !(old ?? current)!.resource;
    return heldBy.length === 0 || (isOnBothSides && isWidened(changes) && !heldBy.some((holder) => widened.has(holder)));
  };
  return toComparison(
    compared.filter(({ pair, changes }) => isShown(pair, changes)).map(({ changes }) => changes),
    compareUnread(before, after),
    replacementWarnings(before, after),
    (text) => before.print(after.print(text)),
  );
}

/** A resource that gets its first policy, or loses its last, is not added or removed by that. */
function ofStandingResource(changes: HolderChanges, { resource }: Holder): HolderChanges {
  const { status, gained, lost } = changes;
  return status === 'changed' || !OPEN_WITHOUT_POLICY.includes(resource?.type ?? '') ? { ...changes, status: 'changed' } : {
    ...changes,
    status: 'changed',
    gained: gained.map((change) => ({ ...change, widens: false })),
    lost: lost.map((change) => ({ ...change, widens: true })),
  };
}

/** Whether a holder exists beside an app, though the app may give it nothing. One that no app defines always does. */
function existenceIn({ resources }: AppModel): (holder: Holder) => boolean {
  const keysOf = (resource: AppResource): string[] => [resource.path, JSON.stringify(deployedAs(resource))];
  const keys = new Set(resources.flatMap(keysOf));
  return ({ resource }) => !resource || keysOf(resource).some((key) => keys.has(key));
}

export function toComparison(holders: HolderChanges[], uncompared: Uncompared[], warnings: string[], print: AppModel['print']): Comparison {
  const identities = holders.filter(({ gained, lost }) => gained.length + lost.length > 0);
  const widened = identities.some(isWidened) || uncompared.some(({ widens }) => widens);
  return mapTexts({ widened, identities, uncompared, warnings }, print) as Comparison;
}

function compareUnread({ unread: before }: AppModel, { unread: after, resources }: AppModel): Uncompared[] {
  const types = new Map(resources.map(({ path, type }) => [path, type]));
  const both = [...before.map((entry) => ({ entry, isOld: true })), ...after.map((entry) => ({ entry, isOld: false }))];
  // A value is listed under the first construct that uses it, and the rest under what holds them, which may have moved.
  const contents = [before, after].map((side) => new Set(side.map(({ what, fingerprint }) => what + fingerprint)));
  return groupBy(both, ({ entry: { kind, path, what } }) => [kind === 'value' ? '' : path, what]).flatMap((same): Uncompared[] => {
    const { kind, path, what } = same.at(-1)!.entry;
    const [wasThere, isThere] = [same[0].isOld, !same.at(-1)!.isOld];
    if (same.every(({ entry }) => contents.every((side) => side.has(entry.what + entry.fingerprint)))) {
      return isThere ? [{ path, what, status: 'same', widens: false }] : [];
    }
    const status = !wasThere ? 'added' : !isThere ? 'removed' : 'changed';
    const isGrant = kind === 'statements' || (kind === 'resource' && !NO_PLAIN_GRANT.test(types.get(path) ?? ''));
    // A new value does not count, since the statement that uses it is compared.
    return [{ path, what, status, widens: isGrant ? isThere : kind === 'value' && status === 'changed' }];
  });
}

/** CloudFormation creates the new resource before it deletes the old one, and IAM refuses a second of the same name. */
function replacementWarnings(before: AppModel, after: AppModel): string[] {
  const olds = new Map(namedIamResources(before));
  return namedIamResources(after).flatMap(([key, resource]) => {
    const old = olds.get(key);
    if (old === undefined || JSON.stringify(deployedAs(old)) === JSON.stringify(deployedAs(resource))) {
      return [];
    }
    const start = `${resource.path} keeps the name ${nameOf(resource)} but`;
    return old.stack.name === resource.stack.name
      ? `${start} changes its logical ID from ${old.logicalId} to ${resource.logicalId}. The deployment will fail with "already exists" and roll back. `
        + `Call overrideLogicalId('${old.logicalId}') on its CfnResource, or give it another name.`
      : `${start} moves from the stack ${old.stack.name} to ${resource.stack.name}. The deployment will fail with "already exists" while the old one is there. `
        + 'Move it with `cdk refactor`, or give it another name.';
  });
}

/** Each by a key that is unique in IAM. Stages of unknown accounts may deploy to different ones. */
function namedIamResources({ resources }: AppModel): [string, AppResource][] {
  const named = resources.filter(({ type }) => type.startsWith('AWS::IAM::') && NAMINGS.has(type)).flatMap((resource): [string, AppResource][] => {
    const { type, stack } = resource;
    const name = nameOf(resource)?.toLowerCase();
    return name === undefined ? [] : [[JSON.stringify([type, name, stack.account ?? [stack.stage], hasPlaceholder(name) && stack.name]), resource]];
  });
  return groupBy(named, ([key]) => key).flatMap((same) => (same.length === 1 ? same : []));
}

function nameOf(resource: AppResource): string | undefined {
  return resource.texts(NAMINGS.get(resource.type)!.property!)[0];
}
