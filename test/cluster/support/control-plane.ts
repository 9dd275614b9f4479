import { ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import * as https from 'node:https';
import * as net from 'node:net';
import * as os from 'node:os';
import * as path from 'node:path';
import { eventually, execute, tool } from './tools';

const HOST = '127.0.0.1';
const USERS = 200;
const CONTROLLERS = ['clusterrole-aggregation', 'garbage-collector', 'namespace', 'serviceaccount', 'deployment', 'daemonset'];

/** Someone with a token and a group of the same name, and no rights until a test binds some. */
export interface User {
  readonly name: string;
  readonly kubeconfig: string;
}

/** etcd, kube-apiserver and a few controllers, on the loopback interface. There are no nodes. */
export class ControlPlane {
  public readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), 'control-plane-'));
  private readonly tokens = Array.from({ length: USERS + 1 }, () => randomUUID());
  private readonly certificate = path.join(this.folder, 'apiserver.crt');
  private readonly processes: ChildProcess[] = [];
  private readonly agent = new https.Agent({ keepAlive: true });
  private server = '';
  private usersTaken = 0;

  public async start(): Promise<void> {
    const [clientPort, peerPort, port] = await freePorts(3);
    const [clientUrl, peerUrl] = [clientPort, peerPort].map((each) => `http://${HOST}:${each}`);
    this.server = `https://${HOST}:${port}`;
    const key = this.write('accounts.key', generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }).toString());

    this.launch('etcd', {
      'data-dir': path.join(this.folder, 'etcd'),
      'unsafe-no-fsync': true,
      'listen-client-urls': clientUrl,
      'advertise-client-urls': clientUrl,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `default=${peerUrl}`,
    });
    this.launch('kube-apiserver', {
      'etcd-servers': clientUrl,
      'bind-address': HOST,
      'advertise-address': HOST,
      'secure-port': port,
      'endpoint-reconciler-type': 'none',
      'service-cluster-ip-range': '10.0.0.0/16',
      'cert-dir': this.folder,
      'authorization-mode': 'RBAC',
      'token-auth-file': this.write('tokens.csv', this.tokens.map((token, i) => `${token},user-${i},${i},${i === 0 ? 'system:masters' : `user-${i}`}`).join('\n')),
      'service-account-issuer': this.server,
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
      'allow-privileged': true,
      // No server is behind the charts' webhooks, and the API server must not dial them.
      'disable-admission-plugins': 'MutatingAdmissionWebhook,ValidatingAdmissionWebhook',
      'audit-log-path': path.join(this.folder, 'audit.log'),
      'audit-log-maxsize': 2000,
      'audit-policy-file': this.write('audit.json', JSON.stringify({
        apiVersion: 'audit.k8s.io/v1',
        kind: 'Policy',
        omitStages: ['RequestReceived'],
        rules: [{ level: 'None', userGroups: ['system:masters'] }, { level: 'Metadata' }],
      })),
    });
    await eventually(() => this.request('GET', '/readyz')).catch((error) => {
      throw new Error(`The API server did not start: ${error}\n${fs.readFileSync(path.join(this.folder, 'kube-apiserver.log'), 'utf8').slice(-2000)}`);
    });
    this.launch('kube-controller-manager', {
      'kubeconfig': this.user(0).kubeconfig,
      'secure-port': 0,
      'leader-elect': false,
      'controllers': CONTROLLERS.map((name) => `${name}-controller`).join(),
    });
  }

  public async stop(): Promise<void> {
    this.agent.destroy();
    const running = this.processes.filter((child) => child.exitCode === null && child.signalCode === null);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    fs.rmSync(this.folder, { recursive: true, force: true });
  }

  public newUser(): User {
    return this.user(++this.usersTaken);
  }

  /** Runs kubectl as the given user, or as the administrator. */
  public kubectl(args: string[], input?: string, user = this.user(0)): Promise<string> {
    return execute(tool('kubernetes', 'kubectl'), args, { HOME: this.folder, KUBECONFIG: user.kubeconfig }, input);
  }

  /** Calls the API as the administrator. What is not found is undefined. */
  public request(method: string, url: string, body?: object): Promise<any> {
    return new Promise((resolve, reject) => {
      const headers = { 'authorization': `Bearer ${this.tokens[0]}`, 'content-type': `application/${method === 'PATCH' ? 'merge-patch+' : ''}json` };
      https.request(this.server + url, { method, headers, agent: this.agent, ca: fs.readFileSync(this.certificate) }, (response) => {
        response.toArray().then((chunks) => {
          const text = Buffer.concat(chunks).toString();
          if (response.statusCode === 404) {
            return undefined;
          }
          if (response.statusCode! >= 300) {
            throw new Error(`${method} ${url}: ${text}`);
          }
          return text.startsWith('{') ? JSON.parse(text) : text;
        }).then(resolve, reject);
      }).on('error', reject).end(JSON.stringify(body));
    });
  }

  /** Asks the API server, by a SubjectAccessReview, whether a user may make a request. */
  public async allows(user: string, resourceAttributes: object): Promise<boolean> {
    const spec = { user, groups: [user, 'system:authenticated'], resourceAttributes };
    return (await this.request('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status.allowed;
  }

  /** Applies RBAC objects, and waits until the authorizer has seen each role that they bind to the user. */
  public async grant(manifests: readonly any[], yaml: string, user: string): Promise<void> {
    await this.kubectl(['apply', '--server-side', '--validate=false', '-f', '-'], yaml);
    for (const { metadata, rules } of manifests) {
      const rule = rules?.find((each: any) => each.resources);
      if (rule) {
        const request = { namespace: metadata.namespace, group: rule.apiGroups[0], resource: rule.resources[0], name: rule.resourceNames?.[0] };
        await eventually(async () => expect(await this.allows(user, { ...request, verb: rule.verbs[0] })).toBe(true));
      }
    }
  }

  /** The requests of a user that the audit log shows as forbidden. */
  public refusals(user: User): string[] {
    const events = fs.readFileSync(path.join(this.folder, 'audit.log'), 'utf8').split('\n').slice(0, -1)
      .filter((line) => line.includes(`"username":"${user.name}"`)).map((line) => JSON.parse(line));
    return [...new Set(events.filter((event) => event.responseStatus?.code === 403).map((event) => `${event.verb} ${event.requestURI.split('?')[0]}`))];
  }

  private user(index: number): User {
    const name = `user-${index}`;
    const config = {
      'clusters': [{ name, cluster: { 'server': this.server, 'certificate-authority': this.certificate } }],
      'users': [{ name, user: { token: this.tokens[index] } }],
      'contexts': [{ name, context: { cluster: name, user: name } }],
      'current-context': name,
    };
    return { name, kubeconfig: this.write(`${name}.kubeconfig`, JSON.stringify(config)) };
  }

  /** Writes a file once, because a running program may be reading it. */
  private write(name: string, content: string): string {
    const file = path.join(this.folder, name);
    if (!fs.existsSync(file)) {
      fs.writeFileSync(file, content, { mode: 0o600 });
    }
    return file;
  }

  private launch(name: string, flags: Record<string, unknown>): void {
    const log = fs.openSync(path.join(this.folder, `${name}.log`), 'w');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(tool('kubernetes', name), args, { env: {}, stdio: ['ignore', log, log] });
    fs.closeSync(log);
    this.processes.push(child);
    process.once('exit', () => child.kill('SIGKILL'));
  }
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => net.createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as net.AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
