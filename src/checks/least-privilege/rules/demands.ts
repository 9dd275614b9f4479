import { AppModel, AppResource, Principal } from '../../../app-model/model';
import { matchesPattern } from '../../../policy/patterns';
import { Value } from '../../../template/value';
import { occurrenceOf } from '../../deployments';
import { Rule } from '../../rule';
import { policyTarget, reaches } from '../targets';

/** @param demanded a policy's name or ARN, in which `*` stands for anything */
export function requiredBoundary(demanded: string): Rule {
  const fits = (app: AppModel, { boundaries }: Principal): boolean => demanded === '*' || boundaries.map(({ policy }) => policyTarget(policy))
    .every((target) => (demanded.startsWith('arn:') ? reaches(app, demanded, target) : target.arns.some((arn) => matchesPattern(`*/${demanded}`, arn))));
  return {
    name: 'RequiredBoundary',
    summary: 'A role or user lacks the required permissions boundary.',
    explanation: 'A boundary that a CloudFormation condition can leave out does not count, nor does one whose name only a deployment can tell.',
    check: (app) => definedIn(app).filter((principal) => mayLackBoundary(principal.resource!) || !fits(app, principal)).map(({ kind, resource }) => ({
      resource: resource!,
      message: `The ${kind} does not surely have ${demanded === '*' ? 'a permissions boundary' : `the permissions boundary ${demanded}`}. `
        + 'Set permissionsBoundary on it, or on its Stack or Stage.',
    })),
  };
}

/** @param demanded an IAM path, at or under which each role and user must be */
export function requiredPath(demanded: string): Rule {
  return {
    name: 'RequiredPath',
    summary: 'A role or user is outside the required IAM path.',
    explanation: 'Policies that delegate the creation of roles usually confine it to a path.',
    check: (app) => definedIn(app)
      .filter(({ resource }) => mayBe(resource!, 'Path', (path) => !(path.texts[0] ?? '/').startsWith(demanded)))
      .map(({ kind, resource }) => ({ resource: resource!, message: `The ${kind} is not surely under the path ${demanded}. Set path on it, which replaces it.` })),
  };
}

/** A group takes no boundary, and an imported principal's is not the app's to set. */
function definedIn(app: AppModel): Principal[] {
  return app.principals.filter(({ kind, resource }) => resource && kind !== 'group');
}

function mayLackBoundary(resource: AppResource): boolean {
  return mayBe(resource, 'PermissionsBoundary', (boundary) => boundary.isMissing);
}

/** Whether a property passes a test in some deployment. */
function mayBe(resource: AppResource, property: string, test: (value: Value) => boolean): boolean {
  const { properties, template } = resource.written;
  return occurrenceOf(resource, (deployment) => test(new Value(properties.raw, template.json, deployment).get(property))).in !== 'none';
}
