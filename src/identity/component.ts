import { Stack } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { Context } from '../permissions/context';
import { Environment } from '../permissions/environment';
import { Inputs } from '../permissions/inputs';
import { PermissionSet } from '../permissions/permission-set';
import { knownPartitionOf } from '../permissions/place';

/** The service accounts that a component's pods usually run as. */
export interface Workload {
  readonly namespace: string;
  /** During an upgrade, the old release's usual namespace. IRSA trusts it too, unless the user names a namespace. */
  readonly formerNamespace?: string;
  readonly serviceAccountNames: readonly string[];
  /** @default sts.amazonaws.com */
  readonly audiences?: readonly string[];
  /** Whether the pods run in a management cluster, and not in the one that the permissions are for. */
  readonly managesOtherClusters?: boolean;
}

/** What a role or a user needs to know about the software that will hold it. */
export interface Component {
  readonly permissions: PermissionSet;
  /** Absent for software that does not run in a pod. */
  readonly workload?: Workload;
}

/** Describes a component once its construct exists, so that errors can name the construct. */
export type ComponentDefinition = (context: Context) => Component;

export function contextOf(scope: Construct): Context {
  const stack = Stack.of(scope);
  const { partition, region, account } = stack;
  return { env: new Environment({ partition, region, account, knownPartition: knownPartitionOf(stack) }), inputs: new Inputs(scope) };
}
