import { Facts } from '../../facts/facts';
import { UNTOLD } from '../../need';
import { iamArn } from '../../place';
import { passRole } from '../../requests';
import { Call } from '../call';
import { named, on, Operation, Operations, operationsOf, Target } from '../operation';

const ROLE = named('role', 'roleName');
const PROFILE: Target = (call) => (
  // IAM knows no path for a profile that does not exist.
  call.event.errorCode?.includes('NoSuchEntity')
    ? [newArn(call, 'instance-profile', 'instanceProfileName')]
    : named('instanceProfile', 'instanceProfileName')(call)
);

/** A call that names no user is about the caller. */
const USER: Target = (call) => (call.text('userName') === undefined ? [call.event.caller.arn ?? UNTOLD] : named('user', 'userName')(call));

function newArn(call: Call, type: string, name: string): string {
  return iamArn(call.place, `${type}${call.text('path') ?? '/'}${call.text(name) ?? UNTOLD}`);
}

function creates(type: string, name: string, taggedBy: string): Operation {
  return {
    creates: { arn: (call) => [newArn(call, type, name)], taggedBy },
    shows: (call, facts) => facts.roles.add(newArn(call, type, name)),
  };
}

function moves(isAdded: boolean): Operation['shows'] {
  return (call: Call, facts: Facts) => {
    const [profile, roleName] = [call.text('instanceProfileName'), call.text('roleName')];
    if (profile !== undefined && roleName !== undefined) {
      facts.roles.move(call.place.account, profile, { time: call.moment.time, roleName, isAdded });
    }
  };
}

const BOUNDARY: Operation['context'] = (call) => ({ 'iam:PermissionsBoundary': call.text('permissionsBoundary') ?? [] });

export const IAM: Operations = {
  ...operationsOf('iam', {
    'CreateInstanceProfile': creates('instance-profile', 'instanceProfileName', 'iam:TagInstanceProfile'),
    'AddRoleToInstanceProfile': { on: [PROFILE], implies: (call) => ROLE(call).map((role) => passRole(role, 'ec2')), shows: moves(true) },
    'RemoveRoleFromInstanceProfile': { on: [PROFILE], shows: moves(false) },
    'GetInstanceProfile DeleteInstanceProfile': on(PROFILE),
    'TagInstanceProfile': { on: [PROFILE], tags: 'tag' },
    'UntagInstanceProfile': { on: [PROFILE], tags: 'untag' },

    'CreateRole': { ...creates('role', 'roleName', 'iam:TagRole'), context: BOUNDARY },
    'GetRole DeleteRole GetRolePolicy PutRolePolicy DeleteRolePolicy ListRolePolicies ListAttachedRolePolicies ListInstanceProfilesForRole': on(ROLE),
    'AttachRolePolicy DetachRolePolicy': { on: [ROLE], context: (call) => ({ 'iam:PolicyARN': call.text('policyArn') }) },
    'TagRole': { on: [ROLE], tags: 'tag' },
    'UntagRole': { on: [ROLE], tags: 'untag' },
    'CreateServiceLinkedRole': {
      creates: { arn: 'iam::role/aws-service-role/{awsServiceName}/*' },
      context: (call) => ({ 'iam:AWSServiceName': call.text('awsServiceName') ?? UNTOLD }),
    },

    'CreateUser': { ...creates('user', 'userName', 'iam:TagUser'), context: BOUNDARY },
    'GetUser DeleteUser GetUserPolicy PutUserPolicy DeleteUserPolicy ListUserPolicies CreateAccessKey DeleteAccessKey ListAccessKeys': on(USER),
    'TagUser': { on: [USER], tags: 'tag' },
    'SimulatePrincipalPolicy': on('{policySourceArn}'),
  }),
  ...operationsOf('sts', {
    'GetCallerIdentity GetSessionToken': {},
    'AssumeRole': {
      on: ['iam::role/{roleArn}'],
      implies: (call) => (call.request.at('tags').isEmpty ? [] : call.texts('roleArn').map((resource) => ({ action: 'sts:TagSession', resource }))),
    },
  }),
};
