import * as fs from 'node:fs';
import * as path from 'node:path';
import { CfnResource, IPolicyValidationContext, PolicyValidationPluginReport, PolicyViolation, Stack, Stage, Validations } from 'aws-cdk-lib';
import { NagMessageLevel, NagPack, NagPackProps, NagRuleCompliance } from 'cdk-nag';
import { IConstruct } from 'constructs';
import { memoize } from './memoize';
import { Rule } from './rule';
import { append, Template } from './template/template';

/**
 * A pack whose rules read the rendered template. Rules that read L1 properties miss overrides and raw resources.
 *
 * @internal
 */
export abstract class TemplatePack extends NagPack {
  private readonly rulesByType = new Map<string, Rule[]>();
  private templateOf = templates(renderInMemory);

  constructor(scope: IConstruct | undefined, props: NagPackProps, packName: string, rules: Rule[]) {
    super(scope, props);
    this.packName = packName;
    rules.forEach((rule) => rule.types.forEach((type) => append(this.rulesByType, type, rule)));
  }

  /**
   * Checks the templates that synthesis has just written. The CDK calls this for a pack that was added as a plugin.
   */
  public validate(context: IPolicyValidationContext): PolicyValidationPluginReport {
    return this.run(context.appConstruct, readFromAssembly);
  }

  /**
   * Checks the resources under a construct as they are now, for use in unit tests.
   *
   * It neither needs nor starts a synthesis, so what aspects change is seen only after `app.synth()`.
   */
  public validateScope(scope: IConstruct): PolicyValidationPluginReport {
    return this.run(scope, renderInMemory);
  }

  /**
   * Applies the rules for one resource's type.
   */
  protected checkResource(node: CfnResource): void {
    // A resource that synthesizes to nothing, such as an empty policy, is not in the template.
    const resource = this.templateOf(node.stack).resource(node.stack.resolve(node.logicalId));
    if (!resource) {
      return;
    }
    for (const rule of this.rulesByType.get(resource.type) ?? []) {
      if (isAcknowledged(node, `${this.packName}-${rule.name}`)) {
        continue;
      }
      for (const [id, message] of new Map(rule.check(resource).map((finding) => [finding.id, finding.message]))) {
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

  private run(scope: IConstruct, render: (stack: Stack) => unknown): PolicyValidationPluginReport {
    this.templateOf = templates(render);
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

/** Before 3.1, cdk-nag does not let a bare rule ID stand for all of the rule's findings. */
function isAcknowledged(node: IConstruct, ruleId: string): boolean {
  return node.node.scopes.some((scope) => scope.node.metadata.some(({ type, data }) =>
    type === Validations.ACKNOWLEDGED_RULES_METADATA_KEY && Object.keys(data).some((id) => id.replace(/^annotation::/i, '') === ruleId)));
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
