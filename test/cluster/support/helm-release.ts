import * as fs from 'node:fs';
import * as path from 'node:path';
import { ControlPlane, User } from './control-plane';
import { eventually, execute, tool } from './tools';
import { formatYaml, parseYaml } from '../../../src/private/yaml';
import { HelmInstallerRbacProps } from '../../../src/rbac/helm-installer-props';
import { RbacSubject } from '../../../src/rbac/rbac-subject';
import { RenderedChart } from '../../../src/rbac/rendered-chart';
import { derive } from '../../rbac/derive';

/** Each test chart takes this value, and puts it on every ordinary object as a label. */
const VERSIONS = ['old', 'new'] as const;
type Version = typeof VERSIONS[number];

export interface Setup extends Partial<HelmInstallerRbacProps> {
  readonly helmVersion: '3' | '4';
  /** The Helm that does the first install, if it is another. */
  readonly installedBy?: '3';
  readonly timeoutSeconds?: number;
}

/** A release that a user with no other rights takes through its life, while the administrator checks each step's effect. */
export class HelmRelease {
  public readonly user: User;
  public readonly name: string;
  private readonly home: string;

  constructor(private readonly cluster: ControlPlane, private readonly chart: string, private readonly setup: Setup) {
    this.user = cluster.newUser();
    this.name = setup.releaseName ?? this.user.name.replace('user', 'release');
    this.home = fs.mkdtempSync(path.join(cluster.folder, 'helm-'));
  }

  /** The RBAC that the library derives for this release. */
  public async manifests(): Promise<any[]> {
    const renders = this.setup.renders ?? (await Promise.all(VERSIONS.map((version) => this.template(version, '--include-crds'))))
      .map((text) => RenderedChart.fromString(text));
    const installer = RbacSubject.group(this.user.name);
    return derive([], { storageDriver: undefined, ...this.setup, releaseName: this.name, namespace: this.name, installer, renders }).manifests;
  }

  public async grant(manifests: any[]): Promise<void> {
    await this.cluster.grant(manifests, formatYaml(manifests), this.user.name);
  }

  /** Installs, upgrades, lists, rolls back and uninstalls. Helm's exit code is no proof, so it throws if the cluster differs from the chart. */
  public async live(): Promise<void> {
    const { helmVersion, installedBy, wait, tests, forceReplace, serverSideApply, timeoutSeconds = 180 } = this.setup;
    const waits = [`--timeout=${timeoutSeconds}s`, ...wait ? ['--wait'] : []];
    const changes = [...waits, ...forceReplace ? [helmVersion === '3' ? '--force' : '--force-replace'] : []];
    const clientSide = helmVersion === '4' && !installedBy && (forceReplace || serverSideApply === false) ? ['--server-side=false'] : [];
    const [before, after] = await Promise.all(VERSIONS.map(async (version) => objectsIn(await this.template(version))));
    // A test's pod stays, so that its log can be read.
    const all = [...before, ...after].filter((object) => object.metadata.annotations?.['helm.sh/hook'] !== 'test');

    await this.helm(['install', this.name, this.chart, '--set=version=old', ...waits, ...clientSide], installedBy);
    await this.expectLive(all, before, 'old');
    await this.helm(['upgrade', this.name, this.chart, '--set=version=new', ...changes]);
    await this.expectLive(all, after, 'new');
    if (tests) {
      expect(await this.helm(['test', this.name, '--logs', waits[0]])).toMatch(/Phase:\s+Succeeded[^]*POD LOGS/);
    }
    await this.helm(['rollback', this.name, '1', '--history-max=2', ...changes]);
    await this.expectLive(all, before, 'old');
    expect(JSON.parse(await this.helm(['list', '--output=json']))).toMatchObject([{ name: this.name, revision: '3', status: 'deployed' }]);

    await this.helm(['uninstall', this.name, ...waits]);
    await this.expectLive(all, before.filter((object) => object.metadata.annotations?.['helm.sh/resource-policy'] === 'keep'), 'old');
    for (const records of ['secrets', 'configmaps']) {
      expect((await this.cluster.request('GET', `/api/v1/namespaces/${this.name}/${records}?labelSelector=owner%3Dhelm`)).items).toEqual([]);
    }
  }

  /** What the API server refused. Helm 3 also asks for the namespace to explain a "not found", and does without. */
  public refusals(): string[] {
    return this.cluster.refusals(this.user).filter((request) => !/^get \/api\/v1\/namespaces\/[^/]+$/.test(request));
  }

  /** Helm leaves the CRDs of crds/ behind, and one that exists would hide what the next install needs. */
  public async deleteCrds(): Promise<void> {
    const crds = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
    await this.cluster.request('DELETE', crds);
    await eventually(async () => expect((await this.cluster.request('GET', crds)).items).toHaveLength(0));
  }

  /** Of all the chart's objects, exactly the wanted ones must exist, at the given version. The charts' hooks clean up after themselves. */
  private async expectLive(all: any[], wanted: any[], version: Version): Promise<void> {
    const id = ({ kind, metadata }: any) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;
    const found = await Promise.all([...new Map(all.map((object) => [id(object), object])).values()].map(async (object) => {
      const live = await this.get(object);
      return live && !live.metadata.deletionTimestamp ? [`${id(object)} ${live.metadata.labels?.['test/version']}`] : [];
    }));
    expect(found.flat().sort()).toEqual(wanted.filter((object) => !object.metadata.annotations?.['helm.sh/hook']).map((object) => `${id(object)} ${version}`).sort());
  }

  /** Finds an object through the server's own discovery, independently of the library's table of kinds. */
  private async get({ apiVersion, kind, metadata }: any): Promise<any> {
    const root = `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}`;
    const resource = (await this.cluster.request('GET', root))?.resources.find((each: any) => each.kind === kind && !each.name.includes('/'));
    const scope = resource?.namespaced ? `/namespaces/${metadata.namespace ?? this.name}` : '';
    return resource && this.cluster.request('GET', `${root}${scope}/${resource.name}/${metadata.name}`);
  }

  private template(version: Version, ...flags: string[]): Promise<string> {
    return this.helm(['template', this.name, this.chart, `--set=version=${version}`, ...flags]);
  }

  private helm(args: string[], version = this.setup.helmVersion): Promise<string> {
    const env = { HOME: this.home, KUBECONFIG: this.user.kubeconfig, HELM_DRIVER: this.setup.storageDriver };
    return execute(tool(`helm${version}`, 'helm'), [...args, `--namespace=${this.name}`], env);
  }
}

function objectsIn(render: string): any[] {
  return parseYaml(render, 'render').flatMap(({ value }: any) => value.items ?? [value]);
}

/** Turns a render back into a chart whose ordinary objects carry the version label. */
export function wrapAsChart(render: string, folder: string): string {
  const write = (name: string, content: string) => {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  };
  write('Chart.yaml', 'apiVersion: v2\nname: wrapped\nversion: 1.0.0\n');
  let origin = '';
  parseYaml(render, 'render').forEach(({ value, preamble }: any, index) => {
    origin = preamble.match(/# Source: .*/g)?.pop() ?? origin;
    if (!origin.includes('/templates/')) {
      return write(`crds/${index}.yaml`, formatYaml([value]));
    }
    for (const { metadata } of value.items ?? [value]) {
      metadata.labels = { ...metadata.labels, 'test/version': 'CHART-VERSION' };
    }
    // Read as a file, so that braces in the objects stay text.
    write(`files/${index}.yaml`, formatYaml([value]));
    write(`templates/${index}.yaml`, `{{ .Files.Get "files/${index}.yaml" | replace "CHART-VERSION" .Values.version }}`);
  });
  return folder;
}
