import { Stack } from '../../src/template/stack';
import { Template } from '../../src/template/template';

export const ENV = { partition: 'aws', account: '111122223333', region: 'us-west-2' };

export function stackOf(path: string, json: object, more: Partial<Stack> = {}): Stack {
  return { path, name: path.replaceAll('/', '-'), stage: '', ...ENV, template: new Template(json), paths: new Map(), ...more };
}
