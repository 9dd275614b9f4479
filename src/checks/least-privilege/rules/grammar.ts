import { Policy } from '../../../app-model/model';
import { isKnownOperator } from '../../../policy/conditions';
import { allows, Statement } from '../../../policy/document';
import { hasPlaceholder } from '../../../policy/text';
import { wholeStatement } from '../../finding-id';
import { Rule } from '../../rule';
import { grantingPolicies, principalPolicies } from '../holders';

export const malformedPolicy: Rule = {
  name: 'MalformedPolicy',
  summary: 'A document breaks IAM\'s grammar.',
  explanation: 'IAM refuses such a document at deploy time, and the other rules see only the parts that can be read.',
  check: (app) => principalPolicies(app).flatMap((policy) => (
    [...policy.written.problems, ...policy.written.statements.flatMap((statement) => problemsOf(statement, policy))].map((problem) => ({
      resource: policy.resource!,
      subject: { name: policy.kind, scope: [problem, policy.raw] },
      message: `The ${policy.kind} policy is malformed: ${problem}. Correct it, or build it with iam.PolicyStatement.`,
    }))
  )),
};

export const negatedAllow: Rule = {
  name: 'NegatedAllow',
  summary: 'An Allow uses NotAction, NotResource or NotPrincipal.',
  explanation: 'It allows everything that it does not list, including what AWS or the account adds later.',
  check: (app) => [...grantingPolicies(app), ...principalPolicies(app).filter(({ kind }) => kind === 'trust')]
    .flatMap(({ written, resource }) => allows(written).flatMap((statement) => (
      Object.entries({ Action: statement.notActions, Resource: statement.notResources, Principal: statement.notPrincipals })
        .filter(([, excluded]) => excluded.length > 0)
        .map(([element]) => ({
          resource: resource!,
          subject: { name: `Not${element}`, scope: wholeStatement(statement) },
          message: `An Allow statement uses Not${element}. List what it should allow under ${element}.`,
        }))
    ))),
};

function problemsOf(statement: Statement, { kind }: Policy): string[] {
  const actions = [...statement.actions, ...statement.notActions];
  const resources = [...statement.resources, ...statement.notResources];
  const invalid = (what: string, texts: string[], isValid: (text: string) => boolean): string[] => (
    texts.filter((text) => !hasPlaceholder(text) && !isValid(text)).map((text) => `${JSON.stringify(text)} is not ${what}`)
  );
  return [
    ...count('Action', statement.actions, statement.notActions, true),
    ...count('Resource', statement.resources, statement.notResources, kind !== 'trust'),
    ...count('Principal', statement.principals, statement.notPrincipals, kind === 'trust'),
    ...invalid('an action of the form service:Name', actions, (action) => /^(\*|[\w*?-]+:[\w*?-]+)$/.test(action)),
    ...invalid('an ARN', resources, (arn) => /^(\*$|arn:)/.test(arn)),
    ...invalid('a kind of principal', statement.principals.map(({ type }) => type), (type) => /^(AWS|CanonicalUser|Federated|Service)$/.test(type)),
    ...invalid('a Sid of letters and digits', [statement.sid ?? ''], (sid) => /^[\dA-Za-z]*$/.test(sid)),
    ...invalid('a condition operator', statement.conditions.map(({ operator }) => operator), isKnownOperator),
    ...invalid('a condition key', statement.conditions.map(({ key }) => key), (key) => key.includes(':')),
  ];
}

/** A statement has an element or its negation where the element belongs, and neither elsewhere. */
function count(element: string, listed: unknown[], negated: unknown[], belongs: boolean): string[] {
  const present = [listed, negated].filter((list) => list.length > 0).length;
  if (present === Number(belongs)) {
    return [];
  }
  if (!belongs) {
    return [`a statement has a ${element}, which this kind of policy does not take`];
  }
  return [present === 0 ? `a statement has no ${element}` : `a statement has both ${element} and Not${element}`];
}
