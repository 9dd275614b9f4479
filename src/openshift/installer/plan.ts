import { ClusterScope } from './cluster-scope';
import { Environment } from '../../permissions/environment';
import { Grant, whenOn } from '../../permissions/statement';

/** What each group of the installer's permissions needs to know. */
export interface Plan {
  readonly env: Environment;
  readonly cluster: ClusterScope;
  readonly create: boolean;
  readonly destroy: boolean;
  /** Set if the VPC already exists. */
  readonly vpcId?: string;
}

export function toCreate({ create }: Plan, statements: readonly Grant[]): Grant[] {
  return whenOn('create', create, statements);
}

export function toDestroy({ destroy }: Plan, statements: readonly Grant[]): Grant[] {
  return whenOn('destroy', destroy, statements);
}

/** Creating a cluster ends with the removal of its bootstrap resources, so it shares some calls with destroying one. */
export function toCreateOrDestroy(plan: Plan, statements: readonly Grant[]): Grant[] {
  return plan.destroy && !plan.create ? toDestroy(plan, statements) : toCreate(plan, statements);
}
