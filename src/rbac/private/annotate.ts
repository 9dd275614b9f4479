import { Annotations } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';

export function addWarnings(construct: IConstruct, warnings: readonly { readonly id: string; readonly message: string }[]): void {
  warnings.forEach(({ id, message }) => Annotations.of(construct).addWarningV2(`cdk-k8s-least-privilege:${id}`, message));
}
