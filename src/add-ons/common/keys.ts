import type { IKeyRef } from 'aws-cdk-lib/aws-kms';
import { placeOf } from './place';
import { Context } from '../../permissions/context';
import { viaService } from '../../permissions/recipes';
import { Grant, whenGiven } from '../../permissions/statement';

/** Calls to KMS that other services make as the caller. */
export interface KeyUse {
  readonly actions: readonly string[];
  /** As `kms:ViaService` names them: `s3`, `sqs`. */
  readonly services: readonly string[];
  readonly reason: string;
  /** Where the data is, if not only in the stack's region. `undefined` stands for any region. */
  readonly regions?: readonly (string | undefined)[];
}

/** Lets services use the keys that a prop lists. A service uses only keys of its own region, which for a bucket may not be ours. */
export function useKeys({ env, inputs }: Context, prop: string, keys: readonly IKeyRef[] | undefined, use: KeyUse): Grant[] {
  const regions = new Map<string, string>();
  const arns = inputs.list(prop, keys, (itemProp, key) => {
    const arn = inputs.keyArn(itemProp, key, use.regions);
    regions.set(arn, placeOf(env, key, arn).region);
    return arn;
  });
  const regionOf = (arn: string): string => regions.get(arn) ?? env.region;
  return whenGiven(prop, arns, (given) => [...new Set(given.map(regionOf))].map((region) => (
    throughServices(given.filter((arn) => regionOf(arn) === region), region, use)
  )));
}

/** As `useKeys`, for a prop that takes one key. */
export function useKey({ env, inputs }: Context, prop: string, key: IKeyRef | undefined, use: KeyUse): Grant[] {
  return whenGiven(prop, key === undefined ? [] : [inputs.keyArn(prop, key, use.regions)], (arns) => [
    throughServices(arns, key === undefined ? env.region : placeOf(env, key, arns[0]).region, use),
  ]);
}

function throughServices(resources: readonly string[], region: string, { actions, services, reason }: KeyUse): Grant {
  return { actions, resources, conditions: viaService(services, region), reason };
}
