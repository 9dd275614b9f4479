import { offersByAction, offersOf } from './catalogue';
import { Diagnosis, nextStep, POLICY_OWNER } from './diagnosis';
import { describeOffers } from './from-catalogue';
import { HIDDEN_DEPENDENCIES } from '../../permissions/hidden-dependencies';
import { listOf } from '../../private/words';
import { actionsLike } from '../log/activity';
import { AwsDenial } from '../log/denial';

const DATA_EVENTS = {
  s3: 'Calls on a bucket\'s contents are only in a trail with data events. The bucket\'s policy or its KMS key may also be what refused.',
  sqs: 'Calls on a queue\'s messages are only in a trail with data events. The queue\'s policy may also be what refused.',
};

/** Explains a refusal that says nothing but that it is one. */
export function fromBareRefusal(denial: AwsDenial): Diagnosis {
  const { activity, service } = denial;
  const guesses = activity === undefined ? [] : actionsLike(activity, [...offersByAction().keys()].filter((action) => !service || action.startsWith(`${service}:`)));
  const call = guesses.length === 1 ? guesses[0] : undefined;
  // A refused key does not fail the call itself, and a linked role has an error of its own.
  const alsoChecked = HIDDEN_DEPENDENCIES
    .filter(({ calls, when }) => call && calls.includes(call) && ['always', 'tags-in-call', 'instance-profile'].includes(when))
    .flatMap(({ needs }) => needs);
  return {
    cause: 'unknown',
    why: [
      `${service?.toUpperCase() ?? 'AWS'} refused a call, and the log cannot tell which action, or why.`,
      ...guesses.length > 0 ? [`The words "${activity}" suggest ${listOf(guesses, 'or')}.`] : [],
      ...alsoChecked.length > 0 ? [`During that call, AWS may also check ${listOf(alsoChecked)}.`] : [],
    ],
    who: POLICY_OWNER,
    how: [
      ...call ? describeOffers(call, offersOf(call)).slice(0, 1) : [],
      nextStep({ ...denial, call }),
      ...service && service !== 'ec2' ? [DATA_EVENTS[service]] : [],
      'If this began with an upgrade of the program, look for new permissions in its release notes.',
    ],
  };
}
