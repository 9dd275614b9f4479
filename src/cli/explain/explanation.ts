import { fromBareRefusal } from './bare';
import { blocked } from './blockers';
import { catalogue } from './catalogue';
import { Diagnosis, NamedDenial, titleOf } from './diagnosis';
import { describeOffers, fromCatalogue, likelyOffers } from './from-catalogue';
import { inAssembly, withBlocker } from './in-assembly';
import { knownFixes } from './known-fixes';
import { fromKubernetes } from './kubernetes';
import { candidatesFor, identityNamed, podOnNodeRole } from './principal';
import { remedies } from './remedies';
import { requestOf } from './request';
import { fromSymptom, KEY_OWNERS, KEY_POLICY } from './symptoms';
import { isAssumption, notTrusted } from './trust';
import { AppModel, Principal } from '../../app-model/model';
import { findAction } from '../../policy/actions/action-table';
import { AwsDenial } from '../log/denial';
import { Group } from '../log/log';

/** A denial with its diagnosis. */
export interface Explanation extends Diagnosis {
  readonly action?: string;
  readonly resource?: string;
  readonly principal?: string;
  readonly count: number;
}

/** With more possible callers than this, the advice for each would bury the rest. */
const MAX_CANDIDATES = 3;

/** @param app that of the assembly, if there is one */
export function explanationOf({ denial, count }: Group, app: AppModel | undefined): Explanation {
  const { action, resource, principal } = denial;
  const { why, how, ...diagnosis } = denial.type === 'aws' ? diagnose(denial, app?.principals) : fromKubernetes(denial);
  const print = (sentences: readonly string[]): string[] => sentences.map((sentence) => app?.print(sentence) ?? sentence);
  return { action, resource, principal, count, ...diagnosis, why: print(why), how: print(how) };
}

/** The order matters: what no permission can fix comes first, then who called, and only then what they lack. */
function diagnose(denial: AwsDenial, assembly: readonly Principal[] | undefined): Diagnosis {
  const identities = assembly ?? [];
  const identity = identityNamed(denial.principal, identities);
  const named = denial.action === undefined ? undefined : { ...denial, action: denial.action };
  const isKeyUse = !!named && named.action.startsWith('kms:') && findAction(named.action)?.resourceTypes.length !== 0;
  const onNode = podOnNodeRole(denial, identity);

  // A key policy and a trust policy are resource policies with advice of their own.
  const hasOwnAdvice = denial.policyType === 'resource' && !denial.explicit && !!named && (isKeyUse || isAssumption(named.action));
  const blocker = hasOwnAdvice ? undefined : blocked(named && identity ? withBlocker(named, identity) : denial, identity);
  if (blocker) {
    return { ...blocker, why: [...blocker.why, ...identity ? [`The caller is ${titleOf(identity)}.`] : [], ...onNode?.why ?? []] };
  }
  if (denial.symptom) {
    return fromSymptom(denial.symptom, denial, identity ? [identity] : identities);
  }
  if (!named) {
    return fromBareRefusal(denial);
  }
  // Where AWS blames the caller's own policies for a role, that is a missing permission like any other.
  const isCallersSide = named.action.startsWith('sts:') && denial.policyType === 'identity';
  if (isAssumption(named.action) && !isCallersSide) {
    const trust = notTrusted(named, identities);
    const how = [...identity ? remedies(requestOf(named, identity), identity, []) : [], ...trust.how];
    return named.action.startsWith('sts:') ? { ...trust, why: [...onNode?.why ?? [], ...trust.why], how } : trust;
  }
  if (onNode) {
    const general = fromCatalogue(named);
    const cause = isKeyUse ? 'kms' : identity?.constructs.length ? onNode.cause : general.cause;
    const hidden = cause === 'hidden-dependency' ? general : undefined;
    return {
      ...onNode,
      cause,
      why: [...hidden?.why ?? [], ...onNode.why],
      how: [
        ...onNode.how,
        ...knownFixes(named, false),
        ...inThisApp({ ...named, principal: undefined }, identities.filter((other) => other !== identity)),
        ...hidden?.how.slice(0, 1) ?? [],
      ],
    };
  }
  const known = identity && inAssembly(named, identity);
  const diagnosis = isKeyUse ? keyRefused(named, known) : known ?? fromCatalogue(named);
  const how = [...knownFixes(named, known !== undefined), ...diagnosis.how, ...isAssumption(named.action) ? ['The role\'s trust policy must admit the caller as well.'] : []];
  return identity ? { ...diagnosis, how } : withCandidates({ ...diagnosis, how }, named, assembly);
}

function keyRefused(denial: NamedDenial, known: Diagnosis | undefined): Diagnosis {
  if (denial.policyType === 'resource') {
    return {
      cause: 'kms',
      why: ['The key policy does not admit the caller, or there is no such key in this region.', ...known?.why.slice(0, 1) ?? []],
      who: KEY_OWNERS,
      how: [KEY_POLICY, ...known && known.cause !== 'unknown' && known.cause !== 'condition-mismatch' ? known.how : []],
    };
  }
  const offers = likelyOffers(denial);
  return {
    cause: 'kms',
    why: known?.why ?? ['The caller may not use this KMS key. Services such as EBS and S3 use a key with the rights of their caller, even the account\'s default key.'],
    who: KEY_OWNERS,
    how: [...known?.how ?? (offers.length > 0 ? describeOffers(denial.action, offers) : [`The caller needs ${denial.action} on this one key.`]), KEY_POLICY],
  };
}

function inThisApp(denial: NamedDenial, identities: readonly Principal[]): string[] {
  const forPods = catalogue().filter(({ serviceAccounts }) => serviceAccounts.length > 0).flatMap(({ constructs }) => constructs);
  return candidatesFor(denial, identities)
    .filter(({ constructs }) => constructs.some(({ type }) => forPods.includes(type) || type === 'WorkloadRole'))
    .slice(0, MAX_CANDIDATES)
    .map((candidate) => `This app has ${titleOf(candidate)}.`);
}

/** Adds what the assembly says about each identity that may have been the caller. */
function withCandidates(diagnosis: Diagnosis, denial: NamedDenial, assembly: readonly Principal[] | undefined): Diagnosis {
  if (!assembly) {
    const hint = 'With `--assembly cdk.out`, this command compares the call with the caller\'s own statements.';
    return diagnosis.cause === 'unknown' ? { ...diagnosis, how: [...diagnosis.how, hint] } : diagnosis;
  }
  const candidates = candidatesFor(denial, assembly).slice(0, MAX_CANDIDATES).map((candidate) => {
    const { why, how } = inAssembly(denial, candidate);
    return `A possible caller: ${why[0]} ${how[0]}`;
  });
  const unmatched = denial.principal ? 'The principal matches no single identity of the assembly.' : 'The log does not name the caller.';
  return { ...diagnosis, why: [...diagnosis.why, unmatched], how: [...candidates, ...diagnosis.how] };
}
