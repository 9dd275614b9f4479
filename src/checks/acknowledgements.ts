import { shortId } from './finding-id';
import { PACK_NAME } from './least-privilege/pack-name';
import { indexed } from './lookups';
import { Fault, Pack } from './rule';
import { scopesOf } from '../app-model/metadata';
import { Acknowledgement, AppModel, Unread } from '../app-model/model';
import { Rationale } from '../app-model/record';
import { Statement } from '../policy/document';

/** The rule that flags any `*` and reads no conditions. A statement of this library answers it with its reason. */
const WILDCARD_RULE = 'Tfsec-aws-iam-no-policy-wildcards';

/** Acknowledges, like a rule, that something under a construct cannot be read. */
export const UNREAD_ID = `${PACK_NAME}-Unread`;

/** The acknowledgement that covers a finding. */
export interface Acceptance extends Acknowledgement {
  /** Whether one of this library's constructs made it, for a statement that it wrote. */
  readonly isByLibrary: boolean;
}

interface Identified extends Pick<Fault, 'resource' | 'statement' | 'cause'> {
  readonly pack: Pack;
  readonly ruleId: string;
  readonly id: string;
}

const madeOn = indexed<string, Acknowledgement>((app) => {
  // Constructs that wrote format 1 acknowledged a rule for a whole policy, and so for whatever an override had added to it.
  const oldPolicies = new Set(app.constructs.filter(({ version }) => version === 1).flatMap(({ policyPaths }) => policyPaths.map((path) => `${path}/Resource`)));
  return app.acknowledgements.filter(({ path, rule }) => !oldPolicies.has(path) || /\[|::/.test(rule)).map((each) => [each.path, each]);
});

const rationalesOf = indexed<Statement | undefined, Rationale>((app) => app.policies
  .flatMap(({ rationales }) => [...rationales].filter(([, { unacknowledged }]) => !unacknowledged)));

export function acceptanceOf(app: AppModel, finding: Identified): Acceptance | undefined {
  return byLibrary(app, finding) ?? byUser(app, finding);
}

/** What could grant access, was not read, and is not acknowledged as such. */
export function unreadIn(app: AppModel): Unread[] {
  return app.unread.filter(({ path }) => !nearest(app, path, [UNREAD_ID]));
}

/** The ID of a finding as the CDK CLI prints it. */
export function qualifiedId({ pack, id }: Pick<Identified, 'pack' | 'id'>): string {
  return `${pack.name}::${id}`;
}

function byLibrary(app: AppModel, { statement, cause, ruleId, resource }: Identified): Acceptance | undefined {
  const [own] = rationalesOf(app, statement);
  // A construct does not see a wildcard inside an input, such as one under Fn::If, and so has no reason for it.
  const covers = ({ wildcard, findings }: Rationale): boolean | undefined => (ruleId === WILDCARD_RULE
    ? wildcard !== undefined || !statement!.resources.some((entry) => entry.includes('*'))
    : findings?.includes(ruleId));
  const rationale = own && [own, ...rationalesOf(app, cause)].find(covers);
  return rationale && { rule: ruleId, reason: rationale.risk ?? rationale.reason, path: resource.cfnPath, isByLibrary: true };
}

function byUser(app: AppModel, { pack, ruleId, id, resource }: Identified): Acceptance | undefined {
  const found = nearest(app, resource.cfnPath, [id, shortId(id), ruleId].flatMap((each) => [each, qualifiedId({ pack, id: each })]));
  return found && { ...found, isByLibrary: false };
}

/** The nearest acknowledgement of one of the IDs, on a construct or above it. */
function nearest(app: AppModel, path: string, ids: string[]): Acknowledgement | undefined {
  return scopesOf(path).flatMap((scope) => madeOn(app, scope)).find(({ rule }) => ids.includes(rule));
}
