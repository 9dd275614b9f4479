import { Access, ClusterAccess, Credential, IdentityProvider, InstanceProfile, PodIdentityAssociation, RoleUse } from './access';
import { Principal } from './model';
import { Principals } from './principals';
import { Property } from './properties';
import { IAM_TYPES, iamArn, LinkedResource, parseIamArn, ResourceDirectory } from './resources';
import { isPlaceholder } from '../policy/text';
import { digest } from '../private/digest';
import { member } from '../private/json';
import { Case, clausesOf } from '../template/cases';
import { parsedIfJson } from '../template/intrinsics';
import { labelled } from '../template/names';
import { Stack } from '../template/stack';

const CLUSTER_ADMIN_POLICY = 'eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy';
const ROLE_KEY = /Role(Arn|ARN|Name)?s?$/;
const PROFILE_PATH = /InstanceProfile(\.?(Arn|Name))?$/;

type Placed = Pick<RoleUse, 'path' | 'stack' | 'resource' | 'onlyIf'>;
type OfPrincipal = Placed & Pick<RoleUse, 'principalArn' | 'principal'>;

/** Where something is defined, and what must hold for it to be. */
export function placeOf(resource: LinkedResource, { assumed }: Case): Placed {
  return { path: resource.path, stack: resource.stack, resource, onlyIf: clausesOf(assumed) };
}

/** The texts in a member of plain JSON, which may be one text or a list. */
export function textsIn(value: unknown, key: string): string[] {
  return [isPlaceholder(value) ? value : member(value, key) ?? []].flat().map(String);
}

/** Reads the ways to power that CloudFormation resources spell out. */
export class AwsAccess {
  constructor(private readonly resources: ResourceDirectory, private readonly principals: Principals) {}

  public read(): Access[] {
    const each = (types: string[], read: (resource: LinkedResource) => Access[]): Access[] => this.resources.ofType(...types).flatMap(read);
    return [
      ...each(['AWS::EKS::Cluster', 'Custom::AWSCDK-EKS-Cluster'], (resource) => this.clusterCreator(resource)),
      ...each(['AWS::EKS::AccessEntry'], (resource) => this.accessEntries(resource)),
      ...each(['AWS::EKS::PodIdentityAssociation', 'AWS::EKS::Addon'], (resource) => this.associations(resource)),
      ...each([IAM_TYPES['instance-profile']], (resource) => this.profiles(resource)),
      ...each(['AWS::IAM::AccessKey', IAM_TYPES.user], (resource) => this.credentials(resource)),
      ...each(['AWS::IAM::OIDCProvider', 'Custom::AWSCDKOpenIdConnectProvider', 'AWS::IAM::SAMLProvider'], identityProviders),
    ];
  }

  /** The roles that a resource names, directly or through an instance profile. */
  public roleUses(resource: LinkedResource, properties: readonly Property[]): RoleUse[] {
    return properties.flatMap(({ key, path, entries }) => entries.flatMap((entry) => {
      const roles = typeof entry.value === 'string' ? this.rolesAt(key, path, entry.value, resource.stack) : [];
      return roles.flatMap((role) => this.of(resource, entry, role, 'role')).map((use): RoleUse => ({ ...use, kind: 'role-use', property: path }));
    }));
  }

  /** One for each principal that a name or an ARN can mean, or a single one where it means none of the app's. */
  public of(resource: LinkedResource, source: Case, text: string, kind?: Principal['kind']): OfPrincipal[] {
    const place = placeOf(resource, source);
    const principals = this.principals.named(text, resource.stack, kind);
    if (principals.length === 0) {
      return [{ ...place, principalArn: kind && !/^(arn:|<[^<>]+>$)/.test(text) ? iamArn(kind, text, resource.stack) : text }];
    }
    return principals.map((principal) => ({ ...place, principal, principalArn: parseIamArn(text) ? text : principal.arn }));
  }

  /** The names or ARNs of the roles that a property's text stands for. */
  private rolesAt(key: string, path: string, text: string, from: Stack): string[] {
    if (PROFILE_PATH.test(path)) {
      const profiles = this.resources.iamNamed('instance-profile', text, from);
      return profiles.length > 0 ? profiles.flatMap((profile) => profile.texts('Roles')) : [labelled(`the role of ${text.replace(/[<>]/g, '')}`)];
    }
    // Many a property called Role holds a word such as `viewer`.
    return ROLE_KEY.test(key) && (/^(arn:|<)/.test(text) || this.principals.named(text, from, 'role').length > 0) ? [text] : [];
  }

  /** EKS makes whoever creates a cluster its administrator, unless told not to. */
  private clusterCreator(resource: LinkedResource): ClusterAccess[] {
    const isCustom = resource.type.startsWith('Custom::');
    const flags = resource.texts(isCustom
      ? 'Config.accessConfig.bootstrapClusterCreatorAdminPermissions'
      : 'AccessConfig.BootstrapClusterCreatorAdminPermissions');
    if (flags.length > 0 && flags.every((flag) => flag === 'false')) {
      return [];
    }
    const [creator = labelled('the role that deploys the stack')] = isCustom ? resource.texts('AssumeRoleArn') : [];
    const policies = [{ arn: `arn:${resource.stack.partition ?? 'aws'}:${CLUSTER_ADMIN_POLICY}` }];
    return this.of(resource, resource.properties, creator).map((access) => (
      { ...access, kind: 'cluster-access', via: 'cluster creator', cluster: resource.reference()[0], type: 'STANDARD', groups: [], policies }
    ));
  }

  private accessEntries(resource: LinkedResource): ClusterAccess[] {
    return resource.resolve().flatMap((entry) => {
      const text = (key: string): string | undefined => textsIn(entry.value, key)[0];
      const policies = [isPlaceholder(entry.value) ? entry.value : member(entry.value, 'AccessPolicies') ?? []].flat().map((policy) => {
        const scope = member(policy, 'AccessScope');
        return { arn: textsIn(policy, 'PolicyArn')[0], namespaces: member(scope, 'Type') === 'namespace' ? textsIn(scope, 'Namespaces') : undefined };
      });
      return this.of(resource, entry, String(text('PrincipalArn'))).map((access) => ({
        ...access,
        kind: 'cluster-access',
        via: 'access entry',
        cluster: String(text('ClusterName')),
        type: text('Type') ?? 'STANDARD',
        username: text('Username'),
        groups: textsIn(entry.value, 'KubernetesGroups'),
        policies,
      }));
    });
  }

  private associations(resource: LinkedResource): PodIdentityAssociation[] {
    const isAddOn = resource.type === 'AWS::EKS::Addon';
    const associations = isAddOn ? resource.entries('PodIdentityAssociations') : [resource.properties];
    return associations.flatMap((association) => resource.resolve(association)).flatMap((entry) => {
      const text = (key: string): string | undefined => textsIn(entry.value, key)[0];
      return resource.texts('ClusterName', { ...resource.properties, assumed: entry.assumed }).flatMap((cluster) => (
        this.of(resource, entry, String(text('RoleArn'))).map((access): PodIdentityAssociation => ({
          ...access,
          kind: 'pod-identity',
          cluster,
          namespace: isAddOn ? `add-on ${resource.texts('AddonName').join(' or ')}` : String(text('Namespace')),
          serviceAccount: String(text('ServiceAccount')),
          targetRoleArn: text('TargetRoleArn'),
          sessionPolicy: JSON.stringify(parsedIfJson(member(entry.value, 'Policy'))),
        }))
      ));
    });
  }

  private profiles(resource: LinkedResource): InstanceProfile[] {
    return resource.textCases('Roles').flatMap((role) => this.of(resource, role, role.value, 'role'))
      .map((access) => ({ ...access, kind: 'instance-profile', arn: resource.reference('Arn')[0] }));
  }

  private credentials(resource: LinkedResource): Credential[] {
    if (resource.type === IAM_TYPES.user) {
      return resource.entries('LoginProfile').flatMap((login) => this.of(resource, login, resource.reference()[0], 'user'))
        .map((access) => ({ ...access, kind: 'password' }));
    }
    return resource.resolve().filter(({ value }) => member(value, 'Status') !== 'Inactive')
      .flatMap((key) => this.of(resource, key, String(textsIn(key.value, 'UserName')[0]), 'user'))
      .map((access) => ({ ...access, kind: 'access-key' }));
  }
}

function identityProviders(resource: LinkedResource): IdentityProvider[] {
  const isSaml = resource.type === 'AWS::IAM::SAMLProvider';
  return resource.resolve().map((provider) => ({
    ...placeOf(resource, provider),
    kind: 'identity-provider',
    protocol: isSaml ? 'SAML' : 'OIDC',
    arn: resource.reference()[0],
    issuer: isSaml ? digest(textsIn(provider.value, 'SamlMetadataDocument')) : textsIn(provider.value, 'Url').join(),
    // The CDK's custom resource spells it differently.
    audiences: textsIn(provider.value, resource.type.startsWith('Custom::') ? 'ClientIDList' : 'ClientIdList'),
    thumbprints: textsIn(provider.value, 'ThumbprintList'),
  }));
}
