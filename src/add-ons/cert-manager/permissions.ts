import { CertManagerRoleProps } from './props';
import { route53 } from '../../permissions/actions';
import { allOf, condition } from '../../permissions/conditions';
import { Context } from '../../permissions/context';
import { onlyRecords, onlyRecordTypes, readDomain, route53Arn } from '../../permissions/dns';
import { PermissionSet, permissionSet } from '../../permissions/permission-set';
import { residual, unscopable } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';
import { assumeRoles } from '../common/assumable-roles';
import { readRecordScope } from '../common/records';

/** The permissions of cert-manager's controller for DNS-01 challenges in Route 53. */
export function certManagerPermissions(context: Context, props: CertManagerRoleProps): PermissionSet {
  const { env, inputs } = context;
  const { zoneIds, domains } = readRecordScope(inputs, props);
  const cnameTargets = inputs.list('cnameTargets', props.cnameTargets, (prop, name) => readDomain(inputs, prop, name));
  const zones = zoneIds.map((id) => route53Arn(env, `hostedzone/${id}`));
  // A domain and its wildcard share the first name, which the second pattern does not match.
  const challenges = domains.flatMap((domain) => [`_acme-challenge.${domain}`, `_acme-challenge.*.${domain}`]);

  return permissionSet(env, {
    policies: {
      ChallengePolicy: [
        unscopable(route53('ListHostedZonesByName'), 'A solver without hostedZoneID looks its zone up by name.'),
        { ...answer(zones, challenges, 'The controller publishes the TXT record of a challenge, and deletes it afterwards.'), prop: 'domainNames' },
        // Each call changes one record, so these names need not share a statement with the others.
        ...whenGiven('cnameTargets', cnameTargets, (names) => [
          answer(zones, names, 'With cnameStrategy: Follow, the record of a challenge goes where its chain of CNAMEs ends.'),
        ]),
        residual({
          actions: route53('GetChange'),
          resources: [route53Arn(env, 'change/*')],
          reason: 'The controller waits for each change, whose ID Route 53 chooses.',
          risk: 'It can read the status of any DNS change whose ID it knows.',
        }),
        ...assumeRoles(context, props.assumableRoles, 'A solver that names a role reaches its zone through that role.'),
      ],
    },
  });
}

function answer(zones: readonly string[], names: readonly string[], reason: string): Grant {
  return {
    actions: route53('ChangeResourceRecordSets'),
    resources: zones,
    conditions: allOf(
      onlyRecords(names),
      onlyRecordTypes(['TXT']),
      condition('ForAllValues:StringEquals', 'route53:ChangeResourceRecordSetsActions', ['DELETE', 'UPSERT']),
    ),
    reason,
  };
}
