import * as fs from 'node:fs';
import * as path from 'node:path';
import { CfnResource, IPolicyValidationContext, PolicyValidationPluginReport, PolicyViolation, Stack, Stage, Validations } from 'aws-cdk-lib';
import { NagMessageLevel, NagPack, NagPackProps, NagRuleCompliance } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { Rule } from './rule';
import { memoize } from '../private/memoize';
import { append, Template } from '../template/template';

/**
 * A pack whose rules read the rendered template. Rules that read L1 properties miss overrides and raw resources.
 *
 * @internal
 */
export abstract class TemplatePack extends NagPack {
  private readonly rulesByType = new Map<string, Rule[]>();
  private templateOf = templates(renderInMemory);
  private isSynthesizing = false;

  constructor(scope: IConstruct | undefined, props: NagPackProps, packName: string, rules: Rule[]) {
    super(scope, props);
    this.packName = packName;
    rules.forEach((rule) => rule.types.forEach((type) => append(this.rulesByType, type, rule)));
  }

  /**
   * Checks the templates that synthesis has just written. The CDK calls this for a pack that was added as a plugin.
   */
  public validate(context: IPolicyValidationContext): PolicyValidationPluginReport {
    return this.run(context.appConstruct, true);
  }

  /**
   * Checks the resources under a construct as they are now, for use in unit tests.
   *
   * It neither needs nor starts a synthesis, so what aspects change is seen only after `app.synth()`.
   */
  public validateScope(scope: IConstruct): PolicyValidationPluginReport {
    return this.run(scope, false);
  }

  /**
   * Applies the rules for one resource's type.
   */
  protected checkResource(node: CfnResource): void {
    // A resource that synthesizes to nothing, such as an empty policy, is not in the template.
    const resource = this.templateOf(node.stack).resource(node.stack.resolve(node.logicalId));
    if (!resource || !this.rulesByType.has(resource.type)) {
      return;
    }
    const acknowledged = acknowledgedIds(node);
    for (const rule of this.rulesByType.get(resource.type)!) {
      const ruleId = `${this.packName}-${rule.name}`;
      // Before 3.1, cdk-nag does not let a bare rule ID stand for all of the rule's findings.
      if (acknowledged.has(ruleId)) {
        continue;
      }
      for (const [id, message] of new Map(rule.check(resource).map((finding) => [finding.id, finding.message]))) {
        if (this.isAcknowledgedForCdk(acknowledged, ruleId, id)) {
          continue;
        }
        this.applyRule({
          node,
          ruleSuffixOverride: rule.name,
          level: NagMessageLevel.ERROR,
          info: message,
          explanation: rule.explanation,
          rule: () => (id === undefined ? NagRuleCompliance.NON_COMPLIANT : [id]),
        });
      }
    }
  }

  /**
   * Whether a finding is acknowledged as `Pack::Pack-Rule`, the form that the CDK CLI prints. During synthesis an exact ID is left
   * to the CDK, which lists it as suppressed in its report.
   */
  private isAcknowledgedForCdk(acknowledged: Set<string>, ruleId: string, findingId: string | undefined): boolean {
    const ruleInFull = `${this.name}::${ruleId}`;
    const isExact = acknowledged.has(findingId === undefined ? ruleInFull : `${ruleInFull}[${findingId}]`);
    return isExact ? !this.isSynthesizing : acknowledged.has(ruleInFull);
  }

  private run(scope: IConstruct, isSynthesizing: boolean): PolicyValidationPluginReport {
    this.isSynthesizing = isSynthesizing;
    this.templateOf = templates(isSynthesizing ? readFromAssembly : renderInMemory);
    // NagPack searches all its violations each time it adds one, so it is given one resource at a time.
    const violations = new Map<string, PolicyViolation>();
    for (const resource of outermostResources(scope)) {
      for (const violation of super.validateScope(resource).violations) {
        const earlier = violations.get(violation.ruleName);
        if (earlier) {
          earlier.violatingResources.push(...violation.violatingResources);
        } else {
          violations.set(violation.ruleName, violation);
        }
      }
    }
    return { success: violations.size === 0, violations: [...violations.values()] };
  }
}

function acknowledgedIds(node: IConstruct): Set<string> {
  return new Set(node.node.scopes.flatMap((scope) => scope.node.metadata)
    .filter(({ type }) => type === Validations.ACKNOWLEDGED_RULES_METADATA_KEY)
    .flatMap(({ data }) => Object.keys(data).map((id) => id.replace(/^annotation::/i, ''))));
}

function outermostResources(scope: IConstruct): CfnResource[] {
  return CfnResource.isCfnResource(scope) ? [scope] : scope.node.children.flatMap(outermostResources);
}

function templates(render: (stack: Stack) => unknown): (stack: Stack) => Template {
  return memoize((stack: Stack) => new Template(render(stack)));
}

/** The validation context's `templatePaths` leave out nested stacks. */
function readFromAssembly(stack: Stack): unknown {
  return JSON.parse(fs.readFileSync(path.join(Stage.of(stack)!.outdir, stack.templateFile), 'utf8'));
}

/** Outside synthesis a file in the output folder may be stale, and the CDK has no public way to render a stack without writing it. */
function renderInMemory(stack: Stack): unknown {
  return (stack as unknown as { _toCloudFormation(): unknown })._toCloudFormation();
}
