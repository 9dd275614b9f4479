import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { entryOf } from './fingerprint';
import { fromHere, isCdkProvider, sourceOf } from './origin';
import { Outcome } from './outcome';
import { AppResource } from '../../app-model/model';
import { Finding } from '../../checks/run';
import { digest } from '../../private/digest';

/** SARIF's level, and the score by which GitHub sorts security alerts. `LeastPrivilegeChecks` counts as `HIGH`. */
const RATINGS = {
  LOW: { level: 'note', score: '2.0' },
  MEDIUM: { level: 'warning', score: '5.5' },
  HIGH: { level: 'error', score: '8.0' },
  CRITICAL: { level: 'error', score: '9.5' },
};

/** The open findings as a SARIF 2.1.0 log. The others are left out, since GitHub shows a suppressed result like any other. */
export function toSarif({ app, open, stale, unread }: Outcome): object {
  const rules = new Map(open.map((finding) => [finding.ruleId, finding]));
  const ruleIds = [...rules.keys()];
  const notes = [
    ...unread.map(({ path: at, what }) => `Not read at ${at}: ${app.print(what)}`),
    ...stale.map((entry) => `Stale baseline entry at ${entry.path}: ${entry.finding}`),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{
      tool: { driver: { name: 'cdk-k8s-least-privilege', rules: [...rules.values()].map(descriptorOf) } },
      invocations: [{ executionSuccessful: true, toolExecutionNotifications: notes.map((text) => ({ level: 'warning', message: plain(text) })) }],
      results: open.map((finding) => {
        const { id, ruleId, message, resource } = finding;
        const entry = entryOf(app, finding);
        return {
          ruleId,
          ruleIndex: ruleIds.indexOf(ruleId),
          level: ratingOf(finding).level,
          message: plain(`${resource.path}: ${message} Finding ID: ${id}`),
          locations: [{ physicalLocation: placeOf(resource), logicalLocations: [{ fullyQualifiedName: resource.path, kind: 'resource' }] }],
          partialFingerprints: { 'baselineEntry/v1': digest(entry.path) + digest(entry.finding) },
          properties: { findingId: id, cdkProvider: isCdkProvider(resource) },
        };
      }),
    }],
  };
}

function descriptorOf(finding: Finding): object {
  const { level, score } = ratingOf(finding);
  return {
    id: finding.ruleId,
    shortDescription: { text: finding.rule.summary },
    fullDescription: { text: finding.rule.explanation },
    help: { text: finding.rule.explanation },
    defaultConfiguration: { level },
    properties: { 'tags': ['security'], 'security-severity': score },
  };
}

function ratingOf({ rule }: Finding): { level: string; score: string } {
  return RATINGS[rule.severity ?? 'HIGH'];
}

/** The line of the app's code, or else the template. */
function placeOf(resource: AppResource): object | undefined {
  const source = sourceOf(resource);
  const file = source?.file ?? (resource.stack.templateFile && fromHere(resource.stack.templateFile));
  return file ? { artifactLocation: { uri: uriOf(file) }, region: source && { startLine: source.line } } : undefined;
}

function uriOf(file: string): string {
  return path.isAbsolute(file) ? pathToFileURL(file).href : file.split(path.sep).map(encodeURIComponent).join('/');
}

/** In a SARIF message, `[text](target)` is a link. */
function plain(text: string): { text: string } {
  return { text: text.replace(/\](?=\()/g, '\\]') };
}
