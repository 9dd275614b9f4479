import { Evidence } from './evidence';
import { Principal } from '../app-model/model';
import { counted, listOf, unique } from '../private/words';

/** The region in which each partition's global services are recorded. */
const GLOBAL_REGIONS: Record<string, string> = { 'aws': 'us-east-1', 'aws-us-gov': 'us-gov-west-1' };

/** The actions of those services that come as events of their own. */
const GLOBAL_CALL = /^(iam:(?!PassRole|CreateServiceLinkedRole)|route53:)/;

const UNRECORDED = 'CloudTrail shows only what was called in the period. It has no tags of existing resources and no condition keys, '
  + 'so those come from earlier events and inventories. A trail may also leave out reads and KMS. '
  + 'Policies of the organization and of resources were not judged.';

/**
 * What a reader must know to trust the verdict.
 *
 * @param moot how many requests failed at the time in a way that leaves nothing to judge
 */
export function notesOn(evidence: Evidence, concerned: readonly Principal[], moot: number): string[] {
  const { history, objects, app } = evidence;
  const withCalls = concerned.filter((identity) => evidence.historiesOf(identity).length > 0);
  const unplaced = concerned.filter(({ stack }) => stack.region === undefined || stack.account === undefined);
  const unseenRegions = withCalls.flatMap((identity) => {
    const { partition, region } = evidence.homeOf(identity);
    const isGlobal = identity.statements.some(({ actions }) => actions.some((action) => GLOBAL_CALL.test(action)));
    return [region, ...isGlobal && partition in GLOBAL_REGIONS ? [GLOBAL_REGIONS[partition]] : []].filter((needed) => !history.regions.has(needed));
  });
  return unique([
    withCalls.length > 0 ? UNRECORDED : 'No calls were judged. Add a trail and --replaces to check what the controller has done.',
    ...unseenRegions.length > 0
      ? [`The trail has no event from ${listOf(unseenRegions)}. Export that too. IAM and Route 53 are recorded in a region of their own.`]
      : [],
    ...moot > 0 ? [`${counted(moot, 'request')} could not be judged, and failed anyway: the resource was gone, or no parameters were recorded.`] : [],
    ...unplaced.map((identity) => {
      const { account, region } = evidence.homeOf(identity);
      return `The stack ${app.print(identity.stack.path)} names no account or no region. It was judged as if deployed to ${account} in ${region}.`;
    }),
    ...objects.notes,
  ]);
}
