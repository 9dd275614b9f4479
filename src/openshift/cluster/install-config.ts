/** What `install-config.yaml` must say to match the identities. Each value may be a deploy-time one. */
export interface InstallConfigValues {
  /** The key of a machine pool that takes `controlPlane` and `worker`. */
  readonly nodeKey: 'iamProfile' | 'iamRole';
  readonly controlPlane: string;
  readonly worker: string;
  readonly region: string;
  readonly hostedZone?: string;
  readonly hostedZoneRole?: string;
}

/** Every value is quoted, because a YAML writer cannot tell what a deploy-time value will look like. */
export function installConfigLines({ nodeKey, controlPlane, worker, region, hostedZone, hostedZoneRole }: InstallConfigValues): string {
  const platform = Object.entries({ region, hostedZone, hostedZoneRole }).filter(([, value]) => value !== undefined);
  const pool = (name: string): string[] => ['  platform:', '    aws:', `      ${nodeKey}: ${JSON.stringify(name)}`];
  return [
    'credentialsMode: Manual',
    'controlPlane:',
    '  name: master',
    ...pool(controlPlane),
    'compute:',
    '- name: worker',
    ...pool(worker),
    'platform:',
    '  aws:',
    ...platform.map(([key, value]) => `    ${key}: ${JSON.stringify(value)}`),
    // Any other pool, such as `edge`, would name a profile that the installer no longer makes.
    ...nodeKey === 'iamProfile' ? ['    defaultMachinePlatform:', `      iamProfile: ${JSON.stringify(worker)}`] : [],
  ].join('\n');
}
