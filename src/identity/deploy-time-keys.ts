import { Annotations, CfnResource, IResolveContext, Lazy, Stack, Token } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { Conditions } from '../permissions/conditions';
import { hasToken, replaceTokens } from '../private/tokens';

const PLACEHOLDER = /DEPLOY-TIME-VALUE-(\d+)-END/g;

/**
 * Lets one policy document have deploy-time values in its condition keys, with no custom resource.
 *
 * CloudFormation has no functions in object keys, but takes a whole document as a JSON string. The document keeps a placeholder in
 * each such key, so that it stays readable to the CDK and to cdk-nag's own packs, and an override writes the string over it.
 */
export class DeployTimeKeys {
  private readonly markers: string[] = [];

  /** The same conditions, with placeholders for the deploy-time values in their keys. */
  public mask(conditions: Conditions): Conditions {
    if (!Object.values(conditions).some((tests) => Object.keys(tests).some(hasToken))) {
      return conditions;
    }
    return Object.fromEntries(Object.entries(conditions).map(([operator, tests]) => [
      operator,
      Object.fromEntries(Object.entries(tests).map(([key, value]) => [replaceTokens(key, (marker) => this.placeholder(marker)), value])),
    ]));
  }

  /** JSON text with the deploy-time values back in place of their placeholders. */
  public reveal(text: string): string {
    return this.markers.length === 0 ? text : text.replace(PLACEHOLDER, (_, index: string) => this.markers[Number(index)]);
  }

  /** If anything was masked, writes `document` into the template as a string, as it stands at synthesis. */
  public unmask(owner: IConstruct, property: string, document: unknown): void {
    const resource = owner.node.defaultChild;
    // With `Role.customizeRoles()` there may be no resource.
    if (this.markers.length === 0 || !CfnResource.isCfnResource(resource)) {
      return;
    }
    // As the property's own value, a string would lose its references to other stacks.
    resource.addPropertyOverride(property, Lazy.uncachedAny({
      produce: (context: IResolveContext) => this.restore(context.resolve(Stack.of(owner).toJsonString(document))),
    }));
    Annotations.of(owner).addInfoV2(
      'cdk-k8s-least-privilege:stringDocument',
      `${property} is written as a JSON string, because a condition key holds a deploy-time value. ` +
      'cdk diff and deploy approval do not list its grants. A literal cluster name or provider ARN avoids that.',
    );
  }

  private placeholder(marker: string): string {
    if (!this.markers.includes(marker)) {
      this.markers.push(marker);
    }
    return `DEPLOY-TIME-VALUE-${this.markers.indexOf(marker)}-END`;
  }

  /** Takes JSON text, or the `Fn::Join` that makes it, and gives one string with the real values in it. */
  private restore(json: string | { readonly 'Fn::Join': [string, unknown[]] }): string {
    const parts = typeof json === 'string' ? [json] : json['Fn::Join'][1];
    return parts.map((part) => typeof part === 'string' ? this.reveal(part) : Token.asString(part)).join('');
  }
}
