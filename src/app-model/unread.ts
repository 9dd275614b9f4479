import { Access } from './access';
import { AppPolicy } from './documents';
import { MANIFEST_TYPE } from './kubernetes-access';
import { LibraryConstruct, Principal, Unread } from './model';
import { LinkedResource, ResourceDirectory } from './resources';
import { Statement } from '../policy/document';
import { placeholdersIn } from '../policy/text';
import { digest } from '../private/digest';
import { member, membersOf } from '../private/json';
import { clausesOf } from '../template/cases';
import { Linker } from '../template/linker';
import { Stack } from '../template/stack';

/** Types that give access in ways that the model does not follow, each with what it is. */
const UNREAD_TYPES: [types: RegExp, what: string][] = [
  [/^Custom::AWSCDK-EKS-HelmChart$/, 'a Helm chart, which may create RBAC objects'],
  [/^Custom::AWSCDK-EKS-KubernetesPatch$/, 'a patch to a Kubernetes object'],
  [/^Custom::|^AWS::CloudFormation::CustomResource$/, 'a custom resource, which can do whatever its provider\'s role allows'],
  [/^AWS::CloudFormation::StackSet$|^AWS::ServiceCatalog::CloudFormationProvisionedProduct$|::MODULE$/, 'a template that is deployed from elsewhere'],
  [/^AWS::Serverless::/, 'a SAM resource, for which the transform writes roles and policies'],
  [/^AWS::(SSO::(Assignment|PermissionSet)|IdentityStore::GroupMembership)$/, 'access through IAM Identity Center'],
  [/^AWS::(Cognito::IdentityPoolRoleAttachment|RolesAnywhere::(Profile|TrustAnchor))$/, 'another way to assume a role'],
  [/^AWS::EKS::(IdentityProviderConfig|Capability)$/, 'another way into a cluster'],
  [/^AWS::(RAM::ResourceShare|LakeFormation::(Principal)?Permissions|S3::AccessGrant|OpenSearchServerless::AccessPolicy)$/, 'a grant outside IAM'],
  [/^AWS::Organizations::Policy$/, 'a policy of the organization'],
];

/** The CDK's own custom resources that the model reads, or that give nobody access. */
const KNOWN_CUSTOM_TYPES = new Set([MANIFEST_TYPE, ...[
  'AWSCDK-EKS-Cluster', 'AWSCDK-EKS-FargateProfile', 'AWSCDK-EKS-KubernetesObjectValue', 'AWSCDKCfnJson', 'AWSCDKCfnJsonStringify',
  'AWSCDKOpenIdConnectProvider', 'CDKBucketDeployment', 'CrossRegionExportReader', 'CrossRegionExportWriter', 'ECRAutoDeleteImages', 'LogRetention',
  'S3AutoDeleteObjects', 'S3BucketNotifications', 'VpcRestrictDefaultSG',
].map((name) => `Custom::${name}`)]);

/** The CDK adds this transform for `Fn::ToJsonString` and `Fn::Length`, and the SAM resources are listed one by one. */
const KNOWN_TRANSFORMS = /^AWS::(LanguageExtensions|Serverless-2016-10-31|SecretsManager-.*)$/;

/** Transforms and loops, which can write any resource. */
export function unreadInStack(stack: Stack): Unread[] {
  const { json } = stack.template;
  const entry = (what: string, content: unknown): Unread => ({ kind: 'stack', path: stack.path, stack, what, fingerprint: digest(content) });
  if (json === undefined) {
    return [entry('its template, which could not be rendered', stack.path)];
  }
  const transforms = [member(json, 'Transform') ?? []].flat().map((name) => String(member(name, 'Name') ?? name));
  return [
    ...transforms.filter((name) => !KNOWN_TRANSFORMS.test(name)).map((name) => entry(`what the transform ${name} makes of the template`, json)),
    ...membersOf(member(json, 'Resources')).filter(([id]) => id.startsWith('Fn::'))
      .map(([id, loop]) => entry(`the resources that ${id} makes`, loop)),
  ];
}

export function unreadInResource(resource: LinkedResource, linker: Linker): Unread[] {
  const what = describeUnread(resource, linker);
  const { path, stack } = resource;
  return what === undefined ? [] : [{
    kind: 'resource', path, stack, what, fingerprint: digest(resource.resolve().map(({ value, assumed }) => [value, clausesOf(assumed)])),
  }];
}

export function unreadInPolicy({ document, path, resource: { stack } }: AppPolicy): Unread[] {
  return document.unknowns.map((unknown) => ({
    kind: 'statements',
    path,
    stack,
    what: /^<[^<>]+>$/.test(unknown) ? `the statements in ${unknown}, which is known only at deploy time` : 'a part of a policy that is no statement',
    fingerprint: digest(unknown),
  }));
}

/** What a principal has from outside the app. */
export function unreadInPrincipal({ path, stack, kind, name, resource, attachments, boundaries }: Principal): Unread[] {
  const foreign = (held: Principal['attachments'], word: string): Unread[] => held
    .filter(({ policy }) => policy.origin !== 'app' && policy.isUnread)
    .map(({ policy }) => ({
      kind: 'policy',
      path,
      stack,
      what: `the ${word} ${policy.path}, which ${policy.origin === 'aws' ? 'is not in the table of AWS policies' : 'the app does not define'}`,
      fingerprint: digest(policy.path),
    }));
  const what = `${kind === 'role' ? 'the trust and other policies' : 'the other policies'} of the ${kind} ${name}, which the app does not define`;
  return [
    ...resource ? [] : [{ kind: 'principal', path, stack, what, fingerprint: digest([kind, name]) } as const],
    ...foreign(attachments, 'policy'),
    ...foreign(boundaries, 'boundary'),
  ];
}

/** With `Role.customizeRoles()`, someone creates a construct's policies by hand. */
export function unreadInConstructs(constructs: readonly LibraryConstruct[], resources: readonly LinkedResource[]): Unread[] {
  const paths = new Set(resources.map(({ path }) => path));
  const missing = constructs.filter(({ policyPaths }) => policyPaths.length > 0 && !policyPaths.some((path) => paths.has(path)));
  return missing.map(({ path, stack, type, props }) => (
    { kind: 'policy', path, stack, what: `the policies of the ${type}, which were not found in the template`, fingerprint: digest([type, props]) }
  ));
}

/** The values from outside the app on which a policy, its holders or another access depend. Each could turn out to be `*`. */
export function unreadValues(
  principals: readonly Principal[], policies: readonly AppPolicy[], access: readonly Access[], resources: ResourceDirectory, linker: Linker,
): Unread[] {
  const found = new Map<string, Unread | undefined>();
  const visit = (text: string, user: Pick<Unread, 'path' | 'stack'>): void => placeholdersIn(text).forEach((name) => {
    const key = `${user.stack.path} ${name}`;
    if (!found.has(key)) {
      const origin = linker.origins.get(name);
      const [what, definition] = describeValue(name, resources, linker) ?? [];
      found.set(key, what === undefined ? undefined : { kind: 'value', ...user, what, fingerprint: digest([name, definition]) });
      (origin?.kind === 'function' ? origin.inputs : []).forEach((input) => visit(input, user));
    }
  });
  for (const { path, resource: { stack }, statements, document, targets } of policies) {
    [...statements.flatMap(textsOf), ...document.unknowns, ...targets].forEach((text) => visit(text, { path, stack }));
  }
  for (const { path, stack, resource, arn, onlyIf, attachments, boundaries, groups } of principals) {
    const held = [...attachments, ...boundaries];
    const outside = [...resource ? [] : [arn], ...held.flatMap(({ policy }) => (policy.origin === 'app' ? [] : policy.path))];
    [...outside, ...onlyIf, ...[...held, ...groups].flatMap((each) => each.onlyIf)].forEach((text) => visit(text, { path, stack }));
  }
  for (const { path, stack, ...entry } of access) {
    visit(JSON.stringify({ ...entry, resource: undefined, principal: undefined }), { path, stack });
  }
  return [...found.values()].flatMap((entry) => entry ?? []);
}

function describeUnread({ type, stack, logicalId, properties, written }: LinkedResource, linker: Linker): string | undefined {
  if (type === 'AWS::CloudFormation::Stack' && !linker.index.nestedStack(stack, logicalId)) {
    return 'a nested stack whose template is not in the assembly';
  }
  if (type === 'AWS::S3::Bucket' && written.properties.get('AccessControl').texts.some((acl) => /Public|Authenticated|</.test(acl))) {
    return 'a bucket ACL';
  }
  if (JSON.stringify(properties.value)?.includes('"Fn::Transform"')) {
    return 'what Fn::Transform makes of the resource';
  }
  const what = KNOWN_CUSTOM_TYPES.has(type) ? undefined : UNREAD_TYPES.find(([types]) => types.test(type))?.[1];
  return what && `${what} (${type})`;
}

function describeValue(name: string, resources: ResourceDirectory, linker: Linker): [what: string, definition?: unknown] | undefined {
  const origin = linker.origins.get(name);
  switch (origin?.kind) {
    case 'parameter': {
      const definition = linker.element(origin.stack, 'Parameters', origin.logicalId);
      // Stacks often pass a value through Parameter Store, and the default is then its name there.
      const stored = resources.ofType('AWS::SSM::Parameter')
        .filter((each) => each.stack.stage === origin.stack.stage && each.texts('Name').includes(String(member(definition, 'Default'))))
        .map((each) => each.texts('Value'));
      return [`the value of the parameter ${name}`, [membersOf(definition).filter(([key]) => !key.endsWith('Description')), stored]];
    }
    case 'import':
      return [`the value of ${name}, which no stack of the app exports`];
    case 'resource': {
      const type = origin.stack.template.resource(origin.logicalId)?.type ?? '';
      const isCustom = /^Custom::(?!AWSCDK)|^AWS::CloudFormation::(CustomResource|Stack)$|^AWS::SSM::Parameter$/.test(type);
      return isCustom ? [`the value of ${name}`, linker.element(origin.stack, 'Resources', origin.logicalId)] : undefined;
    }
    default:
      if (name.startsWith('<resolve.')) {
        return [`the value of ${name}, which is a dynamic reference`];
      }
      return name.startsWith('<Cases.') ? [`the value of ${name}, which depends on conditions that were not followed`] : undefined;
  }
}

function textsOf({ actions, notActions, resources, notResources, principals, notPrincipals, conditions, onlyIf = [] }: Statement): string[] {
  return [
    ...actions, ...notActions, ...resources, ...notResources, ...onlyIf,
    ...[...principals, ...notPrincipals].map(({ id }) => id),
    ...conditions.flatMap(({ key, values }) => [key, ...values]),
  ];
}
