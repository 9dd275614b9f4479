import { buildModel } from './build';
import { AppModel } from './model';
import { partitionOf } from '../private/partition';
import { Stack } from '../template/stack';
import { Template } from '../template/template';

/** Reads bare templates, each under the path of its stack, such as `Iam` or `Prod/Iam`. */
export function readTemplates(templates: Record<string, unknown>, { account, region }: Pick<Stack, 'account' | 'region'> = {}): AppModel {
  const stacks = Object.entries(templates).map(([path, json]): Stack => ({
    path,
    name: path.replaceAll('/', '-'),
    stage: path.split('/').slice(0, -1).join('/'),
    partition: partitionOf(region),
    account,
    region,
    template: new Template(json),
    paths: new Map(),
  }));
  return buildModel({ name: 'the templates', stacks, metadata: [] });
}
