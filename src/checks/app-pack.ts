import { CfnResource, IPolicyValidationContext, PolicyValidationPluginReport, PolicyViolation } from 'aws-cdk-lib';
import { NagMessageLevel, NagPack, NagPackProps, NagRuleCompliance } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { qualifiedId } from './acknowledgements';
import type { Pack } from './rule';
import { Finding, runChecks } from './run';
import { isReportLost, notesOnAcknowledging, readFromAssembly, renderInMemory } from './synthesis/cdk-versions';
import {
  findingsInStages, lostAcknowledgements, notesOfWarnings, printNotes, reportInPlaceOfCli, unreadPolicies, warningsToHoldBack,
} from './synthesis/notes';
import { keepOuterAcknowledgements } from './synthesis/outer-acknowledgements';
import { readTree } from '../app-model/from-tree';
import { append } from '../private/maps';
import { complaints } from '../private/unknown-props';

/**
 * A pack whose rules read the model of the whole app, which is made from the rendered templates.
 * Rules that read L1 properties miss overrides, raw resources and other stacks.
 *
 * @internal
 */
export abstract class AppPack extends NagPack {
  /** What the current walk of the tree reports, by the path of the resource. */
  private pending = new Map<string, Finding[]>();
  private readonly noteOn = notesOnAcknowledging();

  constructor(private readonly scope: IConstruct | undefined, props: NagPackProps, private readonly pack: Pack) {
    super(scope, props);
    this.packName = pack.name;
    // The CDK CLI does not show an annotation on the App.
    printNotes(complaints(`${pack.name}ChecksProps`, props));
    if (scope) {
      keepOuterAcknowledgements(scope.node.root);
    }
  }

  /**
   * Checks the templates that synthesis has just written. The CDK calls this for a pack that was added as a plugin.
   */
  public validate(context: IPolicyValidationContext): PolicyValidationPluginReport {
    // Older versions of aws-cdk-lib leave the app out of the context.
    const app = (context as { appConstruct?: IConstruct }).appConstruct ?? this.scope?.node.root;
    if (!app) {
      throw new Error(`This aws-cdk-lib does not tell a plugin which app to check. Pass the app to the pack: new ${this.packName}Checks(app).`);
    }
    const model = readTree(app, readFromAssembly);
    const findings = runChecks(model, [this.pack]);
    const open = findings.filter(({ acknowledgement }) => !acknowledgement);
    printNotes([...this.scope ? [] : lostAcknowledgements(this.pack, findings), ...unreadPolicies(app, this.pack, model)]);
    if (isReportLost(app)) {
      const report = this.report(app, open);
      reportInPlaceOfCli(report);
      return report;
    }
    const heldBack = warningsToHoldBack(app, open);
    printNotes([...findingsInStages(app, this.pack, open), ...notesOfWarnings(heldBack)]);
    // The CDK itself suppresses a finding that is acknowledged by its exact ID, and lists it as such in its report.
    const leftToCdk = findings.filter((finding) => finding.acknowledgement?.rule === qualifiedId(finding));
    return this.report(app, [...open.filter((finding) => !heldBack.has(finding)), ...leftToCdk]);
  }

  /**
   * Checks the resources under a construct as they are now, for use in unit tests.
   *
   * It neither needs nor starts a synthesis, so what aspects change is seen only after `app.synth()`.
   */
  public validateScope(scope: IConstruct): PolicyValidationPluginReport {
    const model = readTree(scope, renderInMemory);
    const report = this.report(scope, runChecks(model, [this.pack]).filter(({ acknowledgement }) => !acknowledgement));
    const [unread] = unreadPolicies(scope, this.pack, model);
    return unread ? { ...report, metadata: { unread } } : report;
  }

  /**
   * Reports one resource's findings.
   */
  protected checkResource(node: CfnResource): void {
    for (const { id, ruleId, rule, message, isWarning } of this.pending.get(node.node.path) ?? []) {
      this.applyRule({
        node,
        ruleSuffixOverride: rule.name,
        level: isWarning ? NagMessageLevel.WARN : NagMessageLevel.ERROR,
        info: `${message}${this.noteOn(id)}`,
        explanation: rule.explanation,
        rule: () => (id === ruleId ? NagRuleCompliance.NON_COMPLIANT : [id.slice(ruleId.length + 1, -1)]),
      });
    }
  }

  /** `NagPack` gives all resources that share an ID the level of the first, and fails on a warning, so each level gets its own walk. */
  private report(scope: IConstruct, findings: Finding[]): PolicyValidationPluginReport {
    const errors = this.walk(scope, findings.filter(({ isWarning }) => !isWarning));
    const warnings = this.walk(scope, findings.filter(({ isWarning }) => isWarning));
    return { success: errors.length === 0, violations: [...errors, ...warnings] };
  }

  private walk(scope: IConstruct, findings: Finding[]): PolicyViolation[] {
    this.pending = new Map();
    findings.forEach((finding) => append(this.pending, finding.resource.cfnPath, finding));
    return super.validateScope(scope).violations;
  }
}
