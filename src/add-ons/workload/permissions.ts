import { Permission } from './permission';
import { taggingActionsOf } from './tagged';
import { Context } from '../../permissions/context';
import { CIRCUMSTANCES } from '../../permissions/hidden-dependencies';
import { Inputs } from '../../permissions/inputs';
import { completePolicies, demandsTags, PermissionSet, UnmetNeed, Warning } from '../../permissions/permission-set';
import { Grant } from '../../permissions/statement';
import { findAction } from '../../policy/actions/action-table';
import { matchesAction } from '../../policy/patterns';
import { mayMatch } from '../../policy/resource-types';
import { quote } from '../../private/prop-error';
import { replaceTokens } from '../../private/tokens';
import { listOf, unique } from '../../private/words';

/** The permissions of a user's own controller, with the hidden dependencies that can be added and a warning for each of the others. */
export function workloadPermissions(context: Context, permissions: readonly Permission[]): PermissionSet {
  const grants = checkedList(context.inputs, permissions).flatMap((permission, index) => permission._grants(context, `permissions[${index}]`));
  const { policies: { all }, unmet } = completePolicies(context.env, { policies: { all: grants } });
  return {
    // cdk-nag's own rule is acknowledged for a whole policy, so what it must still see has a policy of its own.
    policies: { Policy: all.filter(({ unacknowledged }) => !unacknowledged), UnboundedPolicy: all.filter(({ unacknowledged }) => unacknowledged) },
    warnings: [...unmet.map(unmetWarning), ...untaggable(grants, unmet), ...missingTypes(grants)],
  };
}

function checkedList(inputs: Inputs, permissions: readonly Permission[]): readonly Permission[] {
  const fix = 'Give what a factory of Permission returns, such as Permission.statement().';
  if (!Array.isArray(permissions) || permissions.length === 0) {
    inputs.fail('permissions', Array.isArray(permissions) ? 'is empty' : `is ${quote(permissions)}, which is not a list`, fix);
  }
  return permissions.map((item, index) => (typeof item?._grants === 'function' ? item : inputs.fail(`permissions[${index}]`, `is ${quote(item)}`, fix)));
}

function unmetWarning({ call, missing, when }: UnmetNeed): Warning {
  const [circumstance, ruleOut] = when === 'always' ? ['', ''] : [` when ${CIRCUMSTANCES[when]}`, ', or acknowledge this warning if that never happens'];
  return {
    id: `hiddenDependency:${call}:${when}`,
    message: `${call} also needs ${listOf(missing)}${circumstance}, or it gets AccessDenied. Only you know the scope, so add it to permissions${ruleOut}.`,
  };
}

/** Most services authorize the tags of a new resource as a call of their own, but the table of hidden dependencies lists only some. */
function untaggable(grants: readonly Grant[], unmet: readonly UnmetNeed[]): Warning[] {
  const calls = unique(grants.filter(demandsTags).flatMap(({ actions }) => actions))
    .filter((name) => !unmet.some(({ call, when }) => call === name && when === 'tags-in-call'));
  return calls.flatMap((name) => findAction(name) ?? []).flatMap(({ name: call, service }) => {
    const tagging = taggingActionsOf(service).map(({ name }) => name);
    return tagging.length === 0 || tagging.some((name) => grantsWith(grants, name).length > 0) ? [] : [{
      id: `hiddenDependency:${call}:tags-in-call`,
      message: `${call} may also need ${tagging.join(' or ')} for the tags that it must carry, or it gets AccessDenied. `
        + 'That action could also tag what exists, so add it to permissions yourself, on a name prefix.',
    }];
  });
}

/** EC2 authorizes a call once for each resource that it names: `CreateSnapshot` on the volume as well as on the snapshot. */
function missingTypes(grants: readonly Grant[]): Warning[] {
  const actions = unique(grants.flatMap((grant) => grant.actions)).flatMap((name) => findAction(name) ?? []);
  return actions.filter(({ service }) => service === 'ec2').flatMap(({ name, resourceTypes }) => {
    const entries = grantsWith(grants, name).flatMap(({ resources }) => resources).map((entry) => replaceTokens(entry, () => '*'));
    const missing = resourceTypes.filter((type) => type.isRequired && !entries.some((entry) => entry === '*' || mayMatch(entry, type)));
    return missing.length === 0 ? [] : [{
      id: `missingResourceType:${name}`,
      message: `${name} is also authorized on its ${listOf(missing.map((type) => type.name))}, or it gets AccessDenied. Add that to permissions.`,
    }];
  });
}

function grantsWith(grants: readonly Grant[], action: string): Grant[] {
  return grants.filter(({ actions }) => actions.some((pattern) => matchesAction(pattern, action)));
}
