import { KubernetesDenial } from './denial';
import { phrase } from './readings';
import { unique } from '../../private/words';

/** How much of a refusal is read. An SCC refusal lists every constraint that was tried. */
const REACH = 8000;

type Reader = (match: RegExpMatchArray, before: string, after: string) => KubernetesDenial;

const VERB = phrase(new RegExp([
  /[Uu]ser (?:["']{1,2}((?:[^"']|\b'\b){0,400})["']{1,2}|(system:[\w:.-]{1,400}?)) cannot ([a-z]{3,20}?)/,
  /(?: (?:resource|path) ["']{1,2}|\s(?:all\s|resource\s)?)([\w./-]{1,200})(?:["']{1,2}|(?=\s(?:in|at)\s))/,
].map(({ source }) => source).join(''), 'g'));
const GROUP = phrase(/^ in API group (?:["']{1,2}([\w.-]{0,253})["']{1,2}|([\w.-]{1,253})\s(?:in|at)\s)/);
const NAMESPACE = phrase(/^[^:]{0,300}?in (?:the namespace|project) ["']{0,2}([\w-]{1,63})/);
const OBJECT = phrase(/(?<![\w.-])([\w.-]{1,200}) ["']{1,2}[^"']{1,253}["']{1,2} is forbidden:(?: [Uu]ser ["']{1,2}([^"']{1,400})["'][^]{0,600})? $/);
const RULE = phrase(/\{(?: (?:APIGroups|Resources|ResourceNames|NonResourceURLs|Verbs):\[[^\]]{0,500}\],?){2,5}/g);
const MISSING_ROLE = phrase(/roles?\.rbac\.authorization\.k8s\.io ["']{1,2}([^"'\s]{1,253})["']{1,2} not found/g);
const OLD_RULE = phrase(/\{\[([^\]]{1,200})\] \[([^\]]{0,500})\] \[([^\]]{1,500})\]/g);
const POD_FIELD = phrase(/[.[\s](\w{1,40})(?:\[\d{1,3}\])?: Invalid value: (?:"(\w{1,30})")?|(seccomp) may not be set/g);

const SCC = phrase(/unable to validate against any security context constraint/g);
const SCC_PROVIDER = phrase(/not usable by user or serviceaccount/);

const READERS: [RegExp, Reader][] = [
  [VERB, ([, quoted, principal = quoted, action, resource], _, after) => {
    const [, quotedGroup, group = quotedGroup] = GROUP.exec(after) ?? [];
    const namespace = NAMESPACE.exec(after)?.[1];
    return { type: 'verb', principal: principal || undefined, action, resource: qualified(resource, group), namespace, missingRoles: missingRolesIn(after) };
  }],
  // The API server's own log, from verbosity 5.
  [phrase(/RBAC(?: DENY:|: no rules authorize) user "([^"]{1,400})" (?:with )?groups \[[^\]]{0,2000}\] (?:cannot|to) "(\w{1,20})" resource "([\w./-]{1,200})"/g),
    ([, principal, action, resource], _, after) => (
      { type: 'verb', principal, action, resource, namespace: /^(?:\snamed\s"[^"]*")?\sin\snamespace\s"([\w-]{1,63})/.exec(after)?.[1] }
    )],
  [phrase(/does not allow access to the requested resource \((\w{1,20})\s([\w.-]{1,200})/g), ([, action, resource]) => ({ type: 'verb', action, resource })],
  [phrase(/Forbidden \(user=([^,\s]{1,400}), verb=(\w{1,20}), resource=([\w.]{1,80}), subresource(?:\(s\))?=\[?(\w{0,40})/g), (match) => {
    const [, principal, action, resource, subresource] = match;
    return { type: 'verb', principal, action, resource: subresource ? `${resource}/${subresource}` : resource };
  }],
  [phrase(/attempting to grant RBAC permissions not currently held/g), (_, before, after) => {
    const [, resource, principal] = OBJECT.exec(before) ?? [];
    return { type: 'escalation', resource, principal, details: rulesIn(after), missingRoles: missingRolesIn(after) };
  }],
  [phrase(/attempt to grant extra privileges/g), (_, before, after) => ({
    type: 'escalation',
    resource: OBJECT.exec(before)?.[1],
    principal: /user=&\{(\S{1,400})/.exec(after)?.[1],
    details: rulesIn(after.split('ownerrules')[0]),
    missingRoles: missingRolesIn(after),
  })],
  [phrase(/refers to a resource you can't set finalizers on/g), () => ({ type: 'finalizers' })],
  [SCC, (_, before, after) => ({ type: 'scc', resource: OBJECT.exec(before)?.[1], details: podFieldsIn(after) })],
  [phrase(/unable to validate against any pod security policy|PodSecurityPolicy: unable to admit pod/g), (_, __, after) => (
    { type: 'pod-security-policy', resource: 'pods', details: podFieldsIn(after) }
  )],
  [phrase(/forbidden: violates PodSecurity ["']{1,2}(\w{1,20})/g), ([, level]) => ({ type: 'pod-security', resource: 'pods', details: [level] })],
  [phrase(/You must be logged in to the server|cluster unreachable: the server has asked for the client to provide/g), () => ({ type: 'unauthenticated' })],
  [phrase(/no available release name found/g), () => ({ type: 'release-name' })],
];

/** The refusals by an API server in one reading of a record. */
export function readKubernetesMessages(text: string): KubernetesDenial[] {
  const denials = READERS.flatMap(([pattern, read]) => {
    const matches = [...text.matchAll(pattern)];
    const seenOnLine = new Set<string>();
    return matches.flatMap((match, index) => {
      // Each reads only up to its neighbours, so that the work stays in proportion to the text.
      const [start, end] = [match.index, match.index + match[0].length];
      const from = index > 0 ? matches[index - 1].index : 0;
      const before = text.slice(Math.max(from, start - 1200), start);
      const denial = read(match, before, text.slice(end, Math.min(matches[index + 1]?.index ?? Infinity, end + REACH)));
      if (text.slice(from, start).includes('\n')) {
        seenOnLine.clear();
      }
      const key = JSON.stringify(denial);
      const isRepeat = seenOnLine.has(key);
      seenOnLine.add(key);
      return isRepeat ? [] : [denial];
    });
  });
  if (denials.length > 0) {
    return denials;
  }
  // An SCC refusal is so long that people paste only its list.
  return SCC_PROVIDER.test(text) ? [{ type: 'scc', details: podFieldsIn(text.slice(0, REACH)) }] : readAuditEvent(text);
}

/** An audit event of the level Metadata has the decision, but not always the message. */
function readAuditEvent(text: string): KubernetesDenial[] {
  if (!/"authorization\.k8s\.io\/decision"\s?:\s?"forbid"/.test(text)) {
    return [];
  }
  const field = (name: string, within: string): string | undefined => new RegExp(`"${name}"\\s?:\\s?"([^"]{1,400})"`).exec(within)?.[1];
  const [object, impersonated] = ['objectRef', 'impersonatedUser'].map((name) => new RegExp(`"${name}"\\s?:\\s?\\{[^}]{0,2000}`).exec(text)?.[0] ?? '');
  const resource = [field('resource', object), field('subresource', object)].filter(Boolean).join('/');
  return [{
    type: 'verb',
    principal: field('username', impersonated || text),
    action: field('verb', text),
    resource: resource ? qualified(resource, field('apiGroup', object)) : field('requestURI', text),
    namespace: field('namespace', object),
  }];
}

/** `deployments.apps/scale` */
function qualified(resource: string, group: string | undefined): string {
  const [name, ...subresource] = resource.replace(/\.$/, '').split('/');
  return [group ? `${name}.${group}` : name, ...subresource].join('/');
}

/** Kubernetes has printed rules with their fields in several orders, and without their names. */
function rulesIn(text: string): string[] {
  const words = (list = ''): string => list.replace(/\*/g, 'all').match(/[\w./-]+/g)?.join(', ') ?? '';
  return [
    ...[...text.matchAll(RULE)].map(([rule]) => [/Verbs:\[([^\]]*)/, /(?:Resources|URLs):\[([^\]]*)/].map((list) => list.exec(rule)?.[1])),
    ...[...text.matchAll(OLD_RULE)].map(([, verbs, , resources]) => [verbs, resources]),
  ].map(([verbs, resources]) => `${words(verbs)} on ${words(resources)}`);
}

function missingRolesIn(text: string): string[] | undefined {
  const names = unique([...text.matchAll(MISSING_ROLE)].map(([, name]) => name));
  return names.length > 0 ? names : undefined;
}

/** A volume's field is only its index, and its value says what kind it is. */
function podFieldsIn(text: string): string[] {
  return unique([...text.matchAll(POD_FIELD)].map(([, name, value, seccomp]) => (
    name === 'volumes' ? value ?? name : name === 'add' ? 'capabilities' : name ?? seccomp
  )));
}
