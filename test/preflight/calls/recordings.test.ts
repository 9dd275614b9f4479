import { eventOf } from '../../../src/input/cloudtrail/event';
import { matchesPattern } from '../../../src/policy/patterns';
import { Call } from '../../../src/preflight/calls/call';
import { derive, isKnownOperation, kindOf, learn } from '../../../src/preflight/calls/derive';
import { Launch, launchDataIn } from '../../../src/preflight/calls/launch';
import { launchRequests } from '../../../src/preflight/calls/launch-requests';
import { Parameters } from '../../../src/preflight/calls/parameters';
import { Facts } from '../../../src/preflight/facts/facts';
import { Resolver } from '../../../src/preflight/judge/resolve';
import { NeededRequest, UNTOLD } from '../../../src/preflight/need';
import { readRecordings, RecordedCall } from '../../support/recordings';

// The recordings' requests were derived by other code. They hold no answers, so what only an answer shows is untold here.

const SOURCES: Record<string, string> = { elbv2: 'elasticloadbalancing' };

/** The keys that come from the call, and not from its resource or its caller. */
const FROM_CALL = /RequestTag\/|TagKeys|CreateAction|VolumeIops|ViaService|PassedToService|GrantIsFor|^route53:|^s3:prefix|:Attribute$/;

/** What the recordings add to a call, and a trail shows as events of their own. */
const OWN_EVENTS = /^\w+ kms:(Decrypt|DescribeKey|ReEncrypt)|^PutSecretValue kms:|^BatchGetSecretValue secretsmanager:GetSecretValue/;

/** Requests that need a resource which the call does not name. The manual lists them as limits. */
const UNNAMED = ['DisassociateRouteTable ec2:subnet', 'ModifyNetworkInterfaceAttribute ec2:instance', 'AttachVolume kms:key', 'UpdateAutoScalingGroup ec2:subnet'];

/** The recordings leave out `s3:prefix`, the keys that EKS and SSM remove, and the request's tags on the template of a dry run. */
const WITH_MORE_KEYS = ['ListObjectsV2', 'UntagResource', 'RemoveTagsFromResource', 'CreateFleet'];

/** WAF's guide lists this, and the recordings do not. */
const ADDED = ['DisassociateWebACL elasticloadbalancing:SetWebAcl'];

function fromXml(body: string) {
  const all = (xml: string, name: string) => [...xml.matchAll(new RegExp(`<${name}>(.*?)</${name}>`, 'gs'))].map(([, inner]) => inner);
  const changes = all(body, 'Change').map((change) => (
    { action: all(change, 'Action')[0], resourceRecordSet: { name: all(change, 'Name')[0], type: all(change, 'Type')[0] } }
  ));
  return { changeBatch: { changes } };
}

function callOf({ service, operation, region, parameters }: RecordedCall) {
  const event = eventOf({
    eventSource: `${SOURCES[service] ?? service}.amazonaws.com`,
    eventName: operation,
    errorCode: parameters.DryRun ? 'Client.DryRunOperation' : undefined,
    requestParameters: { ...parameters, ...service === 'route53' && fromXml(parameters._body ?? '') },
  })!;
  return new Call(event, kindOf(event.source, event.name).action, { partition: 'aws', region, account: '111122223333' }, { time: 0, caller: '' });
}

function requestsOf(call: Call, facts: Facts, templateOf: (launch: Launch) => unknown) {
  const { requests, launches } = derive(call);
  const fromLaunches = launches.flatMap((launch) => (
    launchRequests(launch, { id: launch.template?.id, data: launchDataIn(new Parameters([templateOf(launch)]), call.keep) }, call.place)
  ));
  const resolver = new Resolver(facts, call.place, []);
  return [...requests, ...fromLaunches].flatMap((request) => resolver.resolve(request.resource).map(({ arns }) => ({ ...request, arns })));
}

function keysOf(context: NeededRequest['context'] = {}) {
  return Object.entries(context).filter(([key, value]) => FROM_CALL.test(key) && value !== '').map(([key, value]) => `${key}=${[value].flat().map(String).sort()}`);
}

function differences({ operation, service, parameters, requests: all }: RecordedCall, allDerived: ReturnType<typeof requestsOf>) {
  // Where a launch gives an interface and its template the groups, the recordings assume the VPC's default group, and preflight the template's.
  const isDisputed = (resource: unknown) => parameters.LaunchTemplate && parameters.NetworkInterfaces && String(resource).includes(':security-group/');
  const [requests, derived] = [all.filter(({ resource }) => !isDisputed(resource)), allDerived.filter(({ resource }) => !isDisputed(resource))];
  type Theirs = RecordedCall['requests'][0];
  const isSame = (ours: typeof derived[0], theirs: Theirs) => ours.action.toLowerCase() === theirs.action.toLowerCase()
    && ours.arns.some((arn) => matchesPattern(arn.replaceAll(UNTOLD, '*'), theirs.resource) || matchesPattern(theirs.resource, arn));
  const hasKeys = (ours: typeof derived[0], theirs: Theirs) => {
    const [own, other] = [keysOf(ours.context), keysOf(theirs.context as any)];
    return other.every((key) => own.includes(key)) && (own.length === other.length || WITH_MORE_KEYS.includes(operation));
  };
  const expected = requests.filter(({ action, resource }) => (
    !(OWN_EVENTS.test(`${operation} ${action}`) && service !== 'kms') && !UNNAMED.includes(`${operation} ${resource.split(/[:/]/)[2]}:${resource.split(/[:/]/)[5]}`)
  ));
  return [
    ...expected.filter((theirs) => !derived.some((ours) => isSame(ours, theirs) && hasKeys(ours, theirs)))
      .map(({ action, resource, context }) => `${operation} lacks ${action} ${resource} ${keysOf(context as any)}`),
    ...derived.filter((ours) => !requests.some((theirs) => isSame(ours, theirs)) && !ADDED.includes(`${operation} ${ours.action}`))
      .map(({ action, arns }) => `${operation} adds ${action} ${arns[0]}`),
  ];
}

describe.each(readRecordings().map((recording) => [recording.name, recording.calls] as const))('the recording of %s', (_, calls) => {
  test('has only operations that preflight knows', () => {
    expect([...new Set(calls.map((call) => callOf(call).action))].filter((action) => !isKnownOperation(action))).toEqual([]);
  });

  test('has the requests that preflight derives from each call', () => {
    const facts = new Facts();
    const templates = calls.filter(({ parameters }) => parameters.LaunchTemplateData).map(({ parameters }) => parameters);
    const found = calls.flatMap((recorded) => {
      const call = callOf(recorded);
      learn(call, facts);
      // No answer says which template got which ID, so any of the recording's may be the one with an ID. A name may be used again.
      const tries = (derive(call).launches.some(({ template }) => template) ? templates : [{}]).map((guess) => differences(recorded, requestsOf(
        call,
        facts,
        ({ template }) => ([guess, ...templates].find((made) => template?.name && made.LaunchTemplateName === template.name) ?? guess)
          .LaunchTemplateData,
      )));
      return tries.sort((a, b) => a.length - b.length)[0];
    });
    expect([...new Set(found)]).toEqual([]);
  });
});
