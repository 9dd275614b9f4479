import { fromBareRefusal } from './bare';
import { blocked } from './blockers';
import { catalogue } from './catalogue';
import { Diagnosis, NamedDenial } from './diagnosis';
import { describeOffers, fromCatalogue, likelyOffers } from './from-catalogue';
import { inAssembly, setProps } from './in-assembly';
import { fromKubernetes } from './kubernetes';
import { candidatesFor, identityNamed, podOnNodeRole } from './principal';
import { fromSymptom, KEY_OWNERS, KEY_POLICY } from './symptoms';
import { isAssumption, notTrusted } from './trust';
import { findAction } from '../../policy/actions/action-table';
import { Identity, titleOf } from '../../app-model/identity';
import { AwsDenial } from '../log/denial';
import { Group } from '../log/log';

/** A denial with its diagnosis. */
export interface Finding extends Diagnosis {
  readonly action?: string;
  readonly resource?: string;
  readonly principal?: string;
  readonly count: number;
}

/** With more possible callers than this, the advice for each would bury the rest. */
const MAX_CANDIDATES = 3;

/** @param identities those of the assembly, if there is one */
export function findingOf({ denial, count }: Group, identities: readonly Identity[] | undefined): Finding {
  const { action, resource, principal } = denial;
  return { action, resource, principal, count, ...denial.type === 'aws' ? diagnose(denial, identities) : fromKubernetes(denial) };
}

/** The order matters: what no permission can fix comes first, then who called, and only then what they lack. */
function diagnose(denial: AwsDenial, assembly: readonly Identity[] | undefined): Diagnosis {
  const identities = assembly ?? [];
  const identity = identityNamed(denial.principal, identities);
  const named = denial.action === undefined ? undefined : { ...denial, action: denial.action };
  const isKeyUse = !!named && named.action.startsWith('kms:') && findAction(named.action)?.resourceTypes.length !== 0;
  const onNode = podOnNodeRole(denial, identity);

  // A key policy and a trust policy are resource policies with advice of their own.
  const hasOwnAdvice = denial.policyType === 'resource' && !denial.explicit && !!named && (isKeyUse || isAssumption(named.action));
  const blocker = hasOwnAdvice ? undefined : blocked(denial, identity);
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
    const how = [...identity ? setProps(named, identity) : [], ...trust.how];
    return named.action.startsWith('sts:') ? { ...trust, why: [...onNode?.why ?? [], ...trust.why], how } : trust;
  }
  if (onNode) {
    const general = fromCatalogue(named);
    const cause = isKeyUse ? 'kms' : identity?.components.length ? onNode.cause : general.cause;
    const hidden = cause === 'hidden-dependency' ? general : undefined;
    return {
      ...onNode,
      cause,
      why: [...hidden?.why ?? [], ...onNode.why],
      how: [...onNode.how, ...inThisApp(named.action, identities.filter((other) => other !== identity)), ...hidden?.how.slice(0, 1) ?? []],
    };
  }
  const known = identity && inAssembly(named, identity, identities);
  const diagnosis = isKeyUse ? keyRefused(named, known) : known ?? fromCatalogue(named);
  const how = [...diagnosis.how, ...isAssumption(named.action) ? ['The role\'s trust policy must admit the caller as well.'] : []];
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

function inThisApp(action: string, identities: readonly Identity[]): string[] {
  const forPods = catalogue().filter(({ serviceAccounts }) => serviceAccounts.length > 0).flatMap(({ constructs }) => constructs);
  return candidatesFor(action, identities)
    .filter(({ components }) => components.some(({ construct }) => forPods.includes(construct)))
    .slice(0, MAX_CANDIDATES)
    .map((candidate) => `This app has ${titleOf(candidate)}.`);
}

/** Adds what the assembly says about each identity that may have been the caller. */
function withCandidates(diagnosis: Diagnosis, denial: NamedDenial, assembly: readonly Identity[] | undefined): Diagnosis {
  if (!assembly) {
    const hint = 'With `--assembly cdk.out`, this command compares the call with the caller\'s own statements.';
    return diagnosis.cause === 'unknown' ? { ...diagnosis, how: [hint, ...diagnosis.how] } : diagnosis;
  }
  const candidates = candidatesFor(denial.action, assembly).slice(0, MAX_CANDIDATES).map((candidate) => {
    const { why, how } = inAssembly(denial, candidate, assembly);
    return `A possible caller: ${why[0]} ${how[0]}`;
  });
  const unmatched = denial.principal ? 'The principal matches no single identity of the assembly.' : 'The log does not name the caller.';
  return { ...diagnosis, why: [...diagnosis.why, unmatched], how: [...candidates, ...diagnosis.how] };
}
