import { Documents } from './documents';
import { Property } from './properties';
import { LinkedResource } from './resources';
import { isPlaceholder } from '../policy/text';
import { isObject, member } from '../private/json';
import { Case } from '../template/cases';
import { parsedIfJson } from '../template/intrinsics';
import { labelled } from '../template/names';

/** The properties that hold a document wherever they occur, even one that is known only at deploy time. */
const DOCUMENT_KEY = /^((Access|Destination|FileSystem|Key|Resource)Polic(y|ies)|Policy|PolicyDocument|(Repository)?PolicyText)$/;

/** The properties by which a resource that is only a policy names what it is on. */
const TARGET_KEYS = ['Bucket', 'EventBusName', 'FunctionName', 'LayerVersionArn', 'Queue', 'Queues', 'ResourceArn', 'SecretId', 'TopicArn', 'Topics'];

/** The types that spell one statement out in their properties. */
const STATEMENT_TYPES = ['AWS::Events::EventBusPolicy', 'AWS::Lambda::LayerVersionPermission', 'AWS::Lambda::Permission'];

/** The condition keys that the properties of those types stand for. */
const CONDITION_KEYS: Record<string, [operator: string, key: string]> = {
  EventSourceToken: ['StringEquals', 'lambda:EventSourceToken'],
  FunctionUrlAuthType: ['StringEquals', 'lambda:FunctionUrlAuthType'],
  InvokedViaFunctionUrl: ['Bool', 'lambda:InvokedViaFunctionUrl'],
  OrganizationId: ['StringEquals', 'aws:PrincipalOrgID'],
  PrincipalOrgID: ['StringEquals', 'aws:PrincipalOrgID'],
  SourceAccount: ['StringEquals', 'aws:SourceAccount'],
  SourceArn: ['ArnLike', 'aws:SourceArn'],
};

/** Reads the policies that a resource other than IAM's holds. */
export function readResourcePolicies(resource: LinkedResource, properties: readonly Property[], documents: Documents): void {
  const sources = STATEMENT_TYPES.includes(resource.type) ? resource.resolve().map(spelledOut) : properties.flatMap(documentsIn);
  if (sources.length > 0) {
    const named = /(Policy|Permission)$/.test(resource.type) ? TARGET_KEYS.flatMap((key) => resource.texts(key)) : [];
    sources.forEach((source) => documents.add('resource', resource, source, named.length > 0 ? named : [labelled(resource.path)]));
  }
}

function documentsIn({ key, raw, entries }: Property): Case[] {
  const isDocument = ({ value }: Case): boolean => (
    isPlaceholder(value) ? DOCUMENT_KEY.test(key) : member(parsedIfJson(value), 'Statement') !== undefined
  );
  const found = /Polic(y|ies)/.test(key) ? entries.filter(isDocument) : [];
  return found.length === 0 || Array.isArray(raw.value) ? found : [raw];
}

/** The document that the properties of a permission stand for. */
function spelledOut({ value: properties, assumed }: Case): Case {
  if (!isObject(properties)) {
    return { value: properties, assumed };
  }
  const Condition: Record<string, object> = {};
  const add = (operator: string, key: string, value: unknown): void => {
    if (value !== undefined) {
      Condition[operator] = { ...Condition[operator], [key]: value };
    }
  };
  Object.entries(CONDITION_KEYS).forEach(([property, [operator, key]]) => add(operator, key, properties[property]));
  add(String(member(properties.Condition, 'Type')), String(member(properties.Condition, 'Key')), member(properties.Condition, 'Value'));
  const principal = String(properties.Principal);
  const Principal = { [/\.amazonaws\.com(\.cn)?$|\.amazon\.com$|<AWS::URLSuffix>$/.test(principal) ? 'Service' : 'AWS']: principal };
  const Statement = properties.Statement ?? { Effect: 'Allow', Action: properties.Action, Principal, Resource: '*', Condition };
  return { value: { Version: '2012-10-17', Statement }, assumed };
}
