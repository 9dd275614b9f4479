import { UNTOLD } from '../../need';
import { lastPartOf } from '../../place';
import { Call } from '../call';
import { on, Operations, operationsOf, Target } from '../operation';

/** An ID may come as `/hostedzone/ID`, also with its slashes encoded. */
function byId(type: string, paths: string): (call: Call) => string[] {
  return (call) => (call.text(paths) === undefined ? [UNTOLD] : call.texts(paths))
    .map((id) => `arn:${call.place.partition}:route53:::${call.text('resourceType') ?? type}/${lastPartOf(id.replace(/%2F/gi, '/'))}`);
}

const ZONE = byId('hostedzone', 'hostedZoneId|id');
const TAGGED: Target = byId('hostedzone', 'resourceId');

/** IAM sees a name in lower case, with no last dot, and with an octal escape for any character that a host name cannot have. */
function normalized(name: string): string {
  return name.toLowerCase().replace(/\.$/, '').replace(/\\\d{3}|[^a-z\d_.-]/g, (found) => (
    found.length > 1 ? found : `\\${found.charCodeAt(0).toString(8).padStart(3, '0')}`
  ));
}

function recordsIn({ request }: Call): Record<string, string[]> {
  const changes = request.at('changeBatch.changes');
  const all = (path: string, form = (text: string) => text): string[] => (changes.isEmpty ? [UNTOLD] : changes.texts(path).map(form));
  return {
    'route53:ChangeResourceRecordSetsNormalizedRecordNames': all('resourceRecordSet.name', normalized),
    'route53:ChangeResourceRecordSetsRecordTypes': all('resourceRecordSet.type'),
    'route53:ChangeResourceRecordSetsActions': all('action'),
  };
}

export const DNS: Operations = operationsOf('route53', {
  'ChangeResourceRecordSets': { on: [ZONE], context: recordsIn },
  'GetHostedZone DeleteHostedZone UpdateHostedZoneComment ListResourceRecordSets': on(ZONE),
  'GetChange': on(byId('change', 'id')),
  'ListTagsForResource ListTagsForResources ChangeTagsForResource': on(TAGGED),
});
