import { Command, InvalidArgumentError, Option } from 'commander';
import { ExitCode, readInputs, Subcommand } from './command';
import { printable, warn } from './terminal';
import { formatYaml } from '../private/yaml';
import { CustomKind, HelmInstallerRbacProps, HelmLookup, HelmStorageDriver } from '../rbac/helm-installer-props';
import { deriveInstallerRbac } from '../rbac/private/installer';
import { chooseSccs, podSecurityLabels } from '../rbac/private/scc-choices';
import { chosenSccManifests } from '../rbac/private/scc-manifests';
import { Refuse } from '../rbac/private/validation';
import { FULL_RENDER, lacksHooksAndCrds, renderWarnings, sccWarnings } from '../rbac/private/warnings';
import { RbacRisk } from '../rbac/rbac-risk';
import { RbacSubject } from '../rbac/rbac-subject';
import { RenderedChart } from '../rbac/rendered-chart';
import { SccChoice } from '../rbac/scc-choice';

/** Most flags are the props of `HelmInstallerRbac`, under the same names. */
interface RbacFlags extends Omit<HelmInstallerRbacProps, 'renders' | 'installer'> {
  readonly user?: string;
  readonly group?: string;
  readonly serviceAccount?: string;
  readonly lookup?: HelmLookup[];
  readonly customKind?: CustomKind[];
  readonly unnamedKind?: string[];
  readonly scc?: boolean;
  readonly failOnClusterAdmin?: boolean;
}

const EXAMPLES = `
Examples:
  helm template web ./chart -n web --include-crds |
    cdk-k8s-least-privilege rbac --release-name web -n web --helm-version 4 --group deployers
  cdk-k8s-least-privilege rbac old.yaml new.yaml --release-name web -n web --helm-version 3 --service-account ci:helm
  cdk-k8s-least-privilege rbac render.yaml -n web --scc`;

export const rbac: Subcommand = {
  name: 'rbac',

  configure(command) {
    command
      .summary('derive the RBAC and SCC bindings that a Helm release needs')
      .description('Print the least RBAC with which Helm can manage a release, and the SCC bindings that its pods need. '
        + 'The power that is left, and the reason for each SCC, go to standard error.')
      .argument('[renders...]', 'outputs of `helm template --include-crds`: the old and the new for an upgrade (default: standard input)')
      .requiredOption('-n, --namespace <name>', 'the release\'s namespace')
      .option('--release-name <name>', 'the release\'s name')
      .option('--helm-version <version>', 'the version of Helm that installs it: 2, 3, 4 or a full one')
      .addOption(new Option('--service-account <namespace:name>', 'the installer is this service account').conflicts(['user', 'group']))
      .addOption(new Option('--user <name>', 'the installer is this user').conflicts('group'))
      .option('--group <name>', 'the installer is this group')
      .option('--wait', 'allow --wait, --atomic and --rollback-on-failure')
      .option('--tests', 'allow `helm test`')
      .option('--force-replace', 'allow --force and --force-replace')
      .option('--no-server-side-apply', 'for Helm 4 with --server-side=false, or on a release that Helm 3 installed')
      .addOption(new Option('--storage-driver <driver>', 'where Helm keeps release records').choices(Object.values(HelmStorageDriver)))
      .option('--tiller-namespace <name>', 'where Helm 2 keeps release records')
      .option('--lookup <fields>', 'allow a template\'s lookup: apiVersion=,kind=[,namespace=][,name=][,allNamespaces=true] (repeatable)',
        collectFields(['apiVersion', 'kind', 'namespace', 'name'], 'allNamespaces'))
      .option('--custom-kind <fields>', 'declare a kind that the chart does not define: group=,kind=,resource=[,clusterScoped=true] (repeatable)',
        collectFields(['group', 'kind', 'resource'], 'clusterScoped'))
      .option('--unnamed-kind <kind>', 'a kind whose objects get a new name in each revision (repeatable)',
        (kind, kinds: string[] = []) => [...kinds, kind])
      .option('--escalate', 'grant escalate and bind on the chart\'s roles, instead of their rules')
      .option('--no-create-namespace', 'leave the release\'s Namespace out')
      .option('--scc', 'also bind the tightest OpenShift SCC to each service account; without an installer, do only that')
      .option('--fail-on-cluster-admin', 'exit with 1 if the installer\'s rights amount to cluster-admin')
      .addHelpText('after', EXAMPLES);
  },

  async run(command, io) {
    const flags = command.opts<RbacFlags>();
    const installer = installerOf(flags);
    const renders = (await readInputs(command.args, io)).map(({ text, source }) => RenderedChart.fromString(text, source));
    const refuse = refuseFlag(command);

    const { manifests = [], risks = [], warnings = renderWarnings(renders, flags.namespace) } = installer ? deriveInstallerRbac({
      ...flags,
      renders,
      installer,
      lookups: flags.lookup,
      customKinds: flags.customKind,
      unnamedKinds: flags.unnamedKind,
      // Commander sets a negatable flag to true when it is absent, and these have defaults of their own.
      serverSideApply: flags.serverSideApply && undefined,
      createNamespace: flags.createNamespace && undefined,
    }, refuse) : {};
    const choices = flags.scc ? chooseSccs({ ...flags, renders }, refuse) : [];

    io.stdout.write(formatYaml([...manifests, ...chosenSccManifests(choices)]));
    const notes = installer && !warnings.some(({ id }) => id === 'partial-render') ? describeDoubt(renders) : [];
    [...risks.map(describeRisk), ...describeChoices(choices), ...notes].forEach((line) => io.stderr.write(`${printable(line)}\n`));
    [...warnings, ...sccWarnings(choices)].forEach(({ id, message }) => warn(io.stderr, `${message} [${id}]`));
    return flags.failOnClusterAdmin && risks.some((risk) => risk.amountsToClusterAdmin) ? ExitCode.FAILED : ExitCode.DONE;
  },
};

function installerOf({ user, group, serviceAccount, scc, releaseName, helmVersion, failOnClusterAdmin }: RbacFlags): RbacSubject | undefined {
  if (serviceAccount !== undefined) {
    const [, namespace, name] = /^(?:system:serviceaccount:)?([^:/]+)[:/]([^:/]+)$/.exec(serviceAccount) ?? [];
    if (name === undefined) {
      throw new Error(`--service-account is ${JSON.stringify(serviceAccount)}. Write it as NAMESPACE:NAME.`);
    }
    return RbacSubject.serviceAccount(namespace, name);
  }
  if (user !== undefined || group !== undefined) {
    return user === undefined ? RbacSubject.group(group!) : RbacSubject.user(user);
  }
  if (!scc || releaseName || helmVersion || failOnClusterAdmin) {
    throw new Error('Say who runs Helm, with --service-account, --user or --group. For SCC bindings alone, give only --namespace and --scc.');
  }
  return undefined;
}

/** Parses a repeatable `key=value,key=value`. */
function collectFields(textKeys: string[], booleanKey: string): (text: string, earlier?: object[]) => object[] {
  return (text, earlier = []) => [...earlier, Object.fromEntries(text.split(',').map((pair) => {
    const [key, value] = pair.split(/=(.*)/).map((part) => part.trim());
    if (key === booleanKey && ['true', 'false'].includes(value)) {
      return [key, value === 'true'];
    }
    if (!textKeys.includes(key) || value === undefined) {
      throw new InvalidArgumentError(`Write key=value pairs with commas between them. The keys are ${textKeys.join(', ')} and ${booleanKey} (true or false).`);
    }
    return [key, value];
  }))];
}

/** Calls a prop by its flag: `customKinds[0].group` becomes `--custom-kind group`. */
function refuseFlag(command: Command): Refuse {
  return (prop, problem, fix) => {
    const [name, member] = prop.replace(/s\[\d+\]/, '').split('.');
    const names = name === 'installer' ? ['serviceAccount', 'user', 'group'].filter((key) => key in command.opts()) : [name];
    const flag = command.options.find((option) => names.includes(option.attributeName()))?.long ?? name;
    throw new Error(`${member === undefined ? flag : `${flag} ${member}`} ${problem}. ${fix}`);
  };
}

function describeRisk({ id, description, amountsToClusterAdmin }: RbacRisk): string {
  return amountsToClusterAdmin ? `warning: ${description} This amounts to cluster-admin. [${id}]` : `note: ${description} [${id}]`;
}

/** A stored manifest that has lost its last blank line looks just like the render of a chart without hooks. */
function describeDoubt(renders: readonly RenderedChart[]): string[] {
  return renders.every(({ _render }) => lacksHooksAndCrds(_render))
    ? [`note: The input has no hooks and no CRDs of crds/. If it is from \`helm get manifest\`, which leaves both out, the rules are too few. ${FULL_RENDER}`]
    : [];
}

function describeChoices(choices: readonly SccChoice[]): string[] {
  return [
    ...choices.map(({ namespace, serviceAccountName, scc, forcedBy }) => `scc: ${namespace}/${serviceAccountName} needs ${scc}, `
      + (forcedBy.length > 0 ? `because of ${forcedBy.join(' and ')}` : 'which every account has')),
    ...[...new Set(choices.map(({ namespace }) => namespace))].flatMap((namespace) =>
      Object.entries(podSecurityLabels(choices, namespace)).map(([key, level]) => `pod security: namespace ${namespace} fits ${key}=${level}`)),
  ];
}
