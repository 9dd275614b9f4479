/** The stems of the verbs by which programs say what they were doing, with the verbs of actions that each may stand for. */
const VERBS = new Map(Object.entries({
  add: ['Add'],
  allocat: ['Allocate'],
  assign: ['Assign'],
  associat: ['Associate'],
  attach: ['Attach'],
  authoriz: ['Authorize'],
  chang: ['Change', 'Modify'],
  configur: ['Configure', 'Modify'],
  creat: ['Create', 'Put'],
  delet: ['Delete'],
  deregister: ['Deregister'],
  describ: ['Describe'],
  detach: ['Detach'],
  disassociat: ['Disassociate'],
  discover: ['Describe', 'List'],
  fetch: ['Describe', 'Get'],
  get: ['Describe', 'Get'],
  launch: ['Run'],
  list: ['Describe', 'List'],
  modify: ['Modify'],
  put: ['Put'],
  read: ['Describe', 'Get'],
  receiv: ['Receive'],
  register: ['Register'],
  releas: ['Release'],
  remov: ['Remove'],
  revok: ['Revoke'],
  run: ['Run'],
  set: ['Modify', 'Put', 'Set'],
  tag: ['Tag'],
  terminat: ['Terminate'],
  updat: ['Change', 'Modify', 'Update'],
}));

const VERB = `\\b(${[...VERBS.keys()].join('|')})(?:e|[gnt]?ing)?`;
const ACTIVITY = new RegExp(`${VERB}(?:\\s(?!(?:with|for|in|to|from|of|by|on|at|as|using)\\b)[a-z][a-z\\d]{1,20}\\b){1,4}`, 'gi');
/** Names and IDs stand between the words that matter: `revoke security group "sg-1" ingress`. */
const NAME = /\s(?:"[^"\s]{1,100}"|[a-z]{1,10}-[\da-f]{1,20}\b)/g;

/** The words in which a text last says what the program was doing: `attach volume`. */
export function lastActivityIn(text: string): string | undefined {
  return [...text.replace(NAME, '').matchAll(ACTIVITY)].pop()?.[0].replace(/\n/g, ' ');
}

/** The actions that an activity describes: they have its verb, and the longest run of its other words as their name. */
export function actionsLike(activity: string, actions: readonly string[]): string[] {
  const [first, ...nouns] = activity.toLowerCase().replace(/elastic ip/, 'address').replace(/dns record/, 'resource record set').split(' ');
  const verbs = VERBS.get(new RegExp(VERB).exec(first)![1])!;
  const singular = (noun: string): string => noun.toLowerCase().replace(/e?s*e?s$|e$/, '');
  const named = actions.flatMap((action) => {
    const [, verb, noun] = /:([A-Z][a-z]+)(.*)/.exec(action) ?? [];
    return verbs.includes(verb) ? [{ action, noun: singular(noun) }] : [];
  });
  const runs = nouns.flatMap((_, start) => nouns.slice(start).map((__, last) => nouns.slice(start, start + last + 1)));
  runs.sort((a, b) => b.length - a.length);
  return runs
    .map((run) => named.filter(({ noun }) => noun === singular(run.join(''))).map(({ action }) => action))
    .find((matches) => matches.length > 0) ?? [];
}
