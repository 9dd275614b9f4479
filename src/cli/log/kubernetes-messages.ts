import { KubernetesDenial } from './denial';
import { phrase } from './readings';
import { unique } from '../words';

/** How much of a refusal is read. An SCC refusal lists every constraint that was tried. */
const REACH = 8000;

type Reader = (match: RegExpMatchArray, before: string, after: string) => KubernetesDenial;

const VERB = phrase(
  /[Uu]ser ["']{1,2}([^"']{1,400})["']{1,2} cannot ([a-z]{3,20}?)(?: (?:resource|path) ["']{1,2}|\s(?:all\s)?)([\w./-]{1,200})(?:["']{1,2}|(?=\s(?:in|at)\s))/g,
);
const GROUP = phrase(/^ in API group ["']{1,2}([\w.-]{0,253})["']{1,2}/);
const NAMESPACE = phrase(/^[^:]{0,300}?in (?:the namespace|project) ["']{1,2}([\w-]{1,63})/);
const OBJECT = phrase(/(?<![\w.-])([\w.-]{1,200}) ["']{1,2}[^"']{1,253}["']{1,2} is forbidden:(?: [Uu]ser ["']{1,2}([^"']{1,400})["'][^]{0,600})? $/);
const RULE = phrase(/\{APIGroups:\[([^\]]{0,500})\], Resources:\[([^\]]{0,500})\],(?: ResourceNames:\[[^\]]{0,500}\],)? Verbs:\[([^\]]{0,200})\]/g);
const OLD_RULE = phrase(/\{\[([^\]]{1,200})\] \[([^\]]{0,500})\] \[([^\]]{1,500})\]/g);
const POD_FIELD = phrase(/\.(\w{1,40})(?:\[\d{1,3}\])?: Invalid value: (?:"(\w{1,30})")?|(seccomp) may not be set/g);

const READERS: [RegExp, Reader][] = [
  [VERB, ([, principal, action, resource], _, after) => {
    const group = GROUP.exec(after)?.[1];
    const [name, ...subresource] = resource.replace(/\.$/, '').split('/');
    const qualified = [group ? `${name}.${group}` : name, ...subresource].join('/');
    return { type: 'verb', principal, action, resource: qualified, namespace: NAMESPACE.exec(after)?.[1] };
  }],
  [phrase(/Forbidden \(user=([^,\s]{1,400}), verb=(\w{1,20}), resource=([\w.]{1,80}), subresource(?:\(s\))?=\[?(\w{0,40})/g), (match) => {
    const [, principal, action, resource, subresource] = match;
    return { type: 'verb', principal, action, resource: subresource ? `${resource}/${subresource}` : resource };
  }],
  [phrase(/attempting to grant RBAC permissions not currently held/g), (_, before, after) => {
    const [, resource, principal] = OBJECT.exec(before) ?? [];
    return { type: 'escalation', resource, principal, details: [...after.matchAll(RULE)].map(([, , resources, verbs]) => rule(verbs, resources)) };
  }],
  [phrase(/attempt to grant extra privileges/g), (_, before, after) => ({
    type: 'escalation',
    resource: OBJECT.exec(before)?.[1],
    principal: /user=&\{(\S{1,400})/.exec(after)?.[1],
    details: [...after.split('ownerrules')[0].matchAll(OLD_RULE)].map(([, verbs, , resources]) => rule(verbs, resources)),
  })],
  [phrase(/refers to a resource you can't set finalizers on/g), () => ({ type: 'finalizers' })],
  [phrase(/unable to validate against any security context constraint/g), (_, before, after) => ({
    type: 'scc',
    resource: OBJECT.exec(before)?.[1],
    // A volume's field is only its index, and its value says what kind it is.
    details: unique([...after.matchAll(POD_FIELD)].map(([, name, value, seccomp]) => (
      name === 'volumes' ? value ?? name : name === 'add' ? 'capabilities' : name ?? seccomp
    ))),
  })],
  [phrase(/forbidden: violates PodSecurity ["']{1,2}(\w{1,20})/g), ([, level]) => ({ type: 'pod-security', resource: 'pods', details: [level] })],
  [phrase(/You must be logged in to the server|cluster unreachable: the server has asked for the client to provide/g), () => ({ type: 'unauthenticated' })],
];

/** The refusals by an API server in one reading of a record. */
export function readKubernetesMessages(text: string): KubernetesDenial[] {
  return READERS.flatMap(([pattern, read]) => {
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
}

function rule(verbs: string, resources: string): string {
  const words = (list: string): string => list.replace(/\*/g, 'all').match(/[\w./-]+/g)?.join(', ') ?? '';
  return `${words(verbs)} on ${words(resources)}`;
}
