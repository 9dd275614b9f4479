import { Annotations } from 'aws-cdk-lib';
import { Construct, IConstruct } from 'constructs';
import { CredentialsRequest, readCredentialsRequests } from './credentials-requests';
import { recordOf } from '../../permissions/record';
import { expandAction } from '../../policy/actions/action-table';
import { hasWildcard } from '../../policy/patterns';
import { PropError, quote } from '../../private/prop-error';
import { warnOfUnknownProps } from '../../private/unknown-props';
import { OperatorRole, OperatorUser } from '../operator';

/** Properties of `OpenShiftReleaseCheck`. */
export interface OpenShiftReleaseCheckProps {
  /** The folder that `oc adm release extract --credentials-requests` wrote. */
  readonly directory: string;

  /**
   * What the release asks for that you have dealt with yourself.
   *
   * @default - none
   */
  readonly exceptions?: ReleaseException[];
}

/** A request, or some of its actions, that the check should accept. */
export interface ReleaseException {
  /** The CredentialsRequest's `metadata.name`. */
  readonly request: string;

  /**
   * The actions to accept, as the request writes them.
   *
   * @default - the whole request
   */
  readonly actions?: string[];

  /** Why that is safe, such as where you grant the actions. */
  readonly reason: string;
}

type OperatorIdentity = OperatorRole | OperatorUser;

/**
 * Fails synthesis unless the operators' roles and users in its scope answer every AWS CredentialsRequest of a release.
 *
 * Each request needs an identity, which must trust its service accounts. Each action must be granted, wait for a prop, or be left out
 * for a stated reason.
 */
export class OpenShiftReleaseCheck extends Construct {
  constructor(scope: Construct, id: string, props: OpenShiftReleaseCheckProps) {
    super(scope, id);
    warnOfUnknownProps(this, 'OpenShiftReleaseCheckProps', props);
    const { directory, exceptions = [] } = props;
    if (typeof directory !== 'string' || directory === '') {
      throw new PropError(this, 'directory', `is ${quote(directory)}`, 'Give the folder that oc adm release extract --credentials-requests wrote.');
    }
    exceptions.forEach(({ reason }, index) => {
      if (!reason?.trim()) {
        throw new PropError(this, `exceptions[${index}].reason`, `is ${quote(reason)}`, 'Say why the exception is safe.');
      }
    });

    const exceptionsFor = ({ name }: CredentialsRequest): ReleaseException[] => exceptions.filter(({ request }) => request === name);
    const requests = readCredentialsRequests(directory).filter((request) => exceptionsFor(request).every(({ actions }) => actions !== undefined));
    requests.forEach((request) => this.noteIfOptional(request));
    this.node.addValidation({
      validate: () => {
        const identities = scope.node.findAll().filter(isOperatorIdentity);
        return requests.flatMap((request) => faultsOf(request, identities, exceptionsFor(request).flatMap(({ actions }) => actions ?? []))
          .map((fault) => `${request.place}: ${request.name} ${fault}`));
      },
    });
  }

  private noteIfOptional({ name, onlyFeatureSets, featureGate }: CredentialsRequest): void {
    if (onlyFeatureSets) {
      Annotations.of(this).addInfo(`${name} needs an identity only with the feature set ${onlyFeatureSets}, so the check demands none.`);
    } else if (featureGate) {
      Annotations.of(this).addWarningV2(
        'cdk-k8s-least-privilege:gatedRequest',
        `${name} needs an identity only with the feature gate ${featureGate}, so the check demands none. ` +
        'If your cluster has that gate on, make one. Then, or if it is off, list the request in exceptions.',
      );
    }
  }
}

function isOperatorIdentity(construct: IConstruct): construct is OperatorIdentity {
  return construct instanceof OperatorRole || construct instanceof OperatorUser;
}

function faultsOf(request: CredentialsRequest, identities: readonly OperatorIdentity[], accepted: readonly string[]): string[] {
  const { namespace, name } = request.secret;
  const answers = identities.filter(({ _operator: { secret } }) => secret.namespace === namespace && secret.name === name);
  if (answers.length === 0 && !request.onlyFeatureSets && !request.featureGate) {
    return [`has no identity for its Secret ${namespace}/${name}. ` +
      'Add the operator\'s role or user, or a CredentialsRequestRole, or make your own and list the request in exceptions.'];
  }
  return answers.flatMap((identity) => [...unansweredActions(request, identity, accepted), ...untrustedAccounts(request, identity)]);
}

function unansweredActions(request: CredentialsRequest, identity: OperatorIdentity, accepted: readonly string[]): string[] {
  const { policies, available } = recordOf(identity);
  const recorded = [...policies.flatMap((policy) => policy.statements), ...available].flatMap((statement) => statement.actions);
  const { leftOut, grantedAsWritten = [] } = identity._operator;
  const answered = new Set([...recorded, ...grantedAsWritten, ...Object.keys(leftOut), ...accepted].map((action) => action.toLowerCase()));
  const isAnswered = (action: string): boolean => {
    if (answered.has(action.toLowerCase())) {
      return true;
    }
    const matches = hasWildcard(action) ? expandAction(action) : [];
    return matches.length > 0 && matches.every((match) => isAnswered(match.name));
  };

  const missing = [...new Set(request.actions)].filter((action) => !isAnswered(action));
  return missing.length === 0 ? [] : [
    `asks for ${missing.join(', ')}, which ${identity.node.path} neither grants nor leaves out for a reason. ` +
    'Upgrade this library, or grant that yourself and list it in exceptions.',
  ];
}

function untrustedAccounts({ secret, serviceAccountNames }: CredentialsRequest, identity: OperatorIdentity): string[] {
  // Without a namespace, this construct wrote no trust policy for pods.
  if (!(identity instanceof OperatorRole) || identity.namespace === undefined) {
    return [];
  }
  const missing = serviceAccountNames.filter((name) => identity.namespace !== secret.namespace || !identity.serviceAccountNames.includes(name));
  return missing.length === 0 ? [] : [
    `runs as ${missing.join(', ')} in ${secret.namespace}, which ${identity.node.path} does not trust. ` +
    'Upgrade this library, or list every account in serviceAccountNames of Identity.irsa().',
  ];
}
