import * as fs from 'node:fs';
import * as path from 'node:path';
import { run } from './run';
import { denied, findingIn, scratch, session } from './samples';

const newFolder = scratch();
const STORED = path.join(__dirname, 'stored', 'format-1');

describe('reading an assembly', () => {
  function damaged(file: string, change: (text: string) => string) {
    const folder = newFolder();
    fs.cpSync(STORED, folder, { recursive: true });
    const target = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort().find((name) => name.endsWith(file))!;
    fs.writeFileSync(path.join(folder, target), change(fs.readFileSync(path.join(folder, target), 'utf8')));
    return folder;
  }

  // Never regenerate this one: it stands for the assemblies that users keep from earlier releases.
  test('one that was stored in format 1 is still understood', async () => {
    const { identities: [worker] } = JSON.parse((await run(['report', STORED, '--json'])).stdout);
    expect(worker).toMatchObject({ path: 'Prod/Iam/Nodes/Worker', name: 'alpha-worker', constructs: [{ type: 'WorkerInstanceRole' }] });
    expect(worker.statements[0]).toMatchObject({ addedBy: 'library', wildcard: 'unscopable', reason: expect.stringMatching(/\w/) });
    expect((await findingIn(denied(session('alpha-worker'), 'ecr:GetAuthorizationToken'), '--assembly', STORED)).advice).toContain('`ecrPull`');
  });

  test('a nested stack is found through the assets where the metadata does not name its file, and is else named as not read', async () => {
    const folder = damaged('metadata.json', (text) => text.replaceAll('aws:cdk:templateFile', 'other'));
    const report = async () => JSON.parse((await run(['report', folder, '--json'])).stdout);
    expect(await report()).toMatchObject({
      identities: [],
      unread: [
        { what: expect.stringContaining('nested stack') },
        { kind: 'policy', path: 'Prod/Iam/Nodes/Worker' },
      ],
    });

    const stack = path.join(folder, 'assembly-Prod', 'ProdIamDBFB7027');
    const [hash] = /\w+(?=\.json)/.exec(fs.readFileSync(`${stack}.template.json`, 'utf8'))!;
    fs.writeFileSync(`${stack}.assets.json`, JSON.stringify({ files: { [hash]: { source: { path: 'ProdIamNodes79EC7B20.nested.template.json' } } } }));
    expect(await report()).toMatchObject({ identities: [{ path: 'Prod/Iam/Nodes/Worker' }], unread: [] });
  });

  test.each<[string, () => string, RegExp]>([
    ['an empty folder', newFolder, /not a cloud assembly: there is no manifest.json/],
    ['a folder that is not there', () => 'no-such-folder', /no-such-folder: This is not a cloud assembly/],
    ['a file', () => __filename, /not a cloud assembly/],
    ['another program\'s manifest', () => damaged('manifest.json', () => '{"name":"extension"}'), /lists no artifacts/],
    ['a template that is cut short', () => damaged('nested.template.json', (text) => text.slice(0, 99)), /template.json: This is not a complete JSON/],
    ['a file outside the folder', () => damaged('manifest.json', (text) => text.replace('"templateFile":"', '$&../')), /not a name in its folder/],
    ['JSON that is nested without end', () => damaged('nested.template.json', () => `{"a":${'['.repeat(20000)}${']'.repeat(20000)}}`), /template.json: .* limit of 200 levels/],
    ['a newer format', () => damaged('metadata.json', (text) => text.replace('version\\":1', 'version\\":99')), /format 99.*up to format 2/],
    ['a damaged record', () => damaged('metadata.json', (text) => text.replace('policies\\"', 'other\\"')), /record of Prod\/Iam\/Nodes\/Worker is damaged/],
    ['a record that is no JSON', () => damaged('metadata.json', (text) => text.replace('version\\":1', '')), /record of Prod\/Iam\/Nodes\/Worker is damaged/],
  ])('%s is refused in one line', async (_, make, message) => {
    const folder = make();
    for (const args of [['report', folder], ['diff', STORED, folder], ['explain', '--assembly', folder]]) {
      const { exitCode, stdout, stderr } = await run(args, 'AccessDenied');
      expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 2, stdout: '', stderr: expect.stringMatching(/^error: [^\n]+\n$/) });
      expect(stderr).toMatch(message);
    }
  });
});
