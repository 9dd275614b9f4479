import { Block, heading, paragraph, stageName } from './blocks';
import { IdentityReport, Link, Report, Staged } from './content';
import { fold } from './folding';
import { append, groupBy } from '../../private/maps';
import { listOf } from '../../private/words';

/** The links of one cluster's roles, or of those in a stage that belong to no cluster. */
interface Drawing extends Staged {
  readonly cluster?: string;
  readonly links: Link[];
}

/** Who can assume and pass which role: one picture for each cluster, and one for the rest of each stage. */
export function linkSection(report: Report): Block[] {
  const drawings = drawingsOf(report);
  const inStage = ({ stage }: Drawing): string => (stage === '' ? '' : ` (${stage})`);
  const ofClusters = drawings.filter(({ cluster }) => cluster !== undefined);
  return [
    ...ofClusters.flatMap((drawing): Block[] => [
      heading(3, `Roles of the cluster ${drawing.cluster}${inStage(drawing)}`),
      { type: 'links', links: drawing.links },
    ]),
    ...fold(drawings.filter(({ cluster }) => cluster === undefined)).flatMap(({ item, alsoIn }): Block[] => [
      ...drawings.length > 1 ? [heading(3, `${ofClusters.length > 0 ? 'Other roles' : 'Roles'}${inStage(item)}`)] : [],
      ...alsoIn.length > 0 ? [paragraph(`The same in ${listOf(alsoIn.map(stageName), 'and', Infinity)}.`)] : [],
      { type: 'links', links: item.links },
    ]),
  ];
}

function drawingsOf({ identities, links }: Report): Drawing[] {
  const byPath = new Map(identities.map((identity) => [identity.path, identity]));
  const homes = homesOf(identities, links);
  const placed = links.map((link) => {
    // A link from one of the app's identities is drawn with that one, even if it leads to another stage.
    const owner = byPath.get(link.from) ?? byPath.get(link.to)!;
    const home = homes.get(owner.path) ?? owner;
    // A role that several clusters share is drawn with each one's pods.
    const cluster = home.clusters.find((name) => link.from.endsWith(` in ${name}`) || link.from.includes(` in ${name} (`)) ?? home.clusters[0];
    return { link, place: { stage: home.stage, account: home.account, region: home.region, cluster } };
  });
  return groupBy(placed, ({ place }) => JSON.stringify(place)).map((group) => ({ ...group[0].place, links: group.map(({ link }) => link) }));
}

/** For each identity that belongs with a cluster, the one whose cluster that is: itself, or one that passes or assumes it. */
function homesOf(identities: readonly IdentityReport[], links: readonly Link[]): Map<string, IdentityReport> {
  const stages = new Map(identities.map(({ path, stage }) => [path, stage]));
  const targets = new Map<string, string[]>();
  links.forEach(({ from, to }) => append(targets, from, to));
  const homes = new Map(identities.filter(({ clusters }) => clusters.length > 0).map((identity) => [identity.path, identity]));
  // The iteration takes in the entries that it adds.
  for (const [path, home] of homes) {
    targets.get(path)?.filter((target) => !homes.has(target) && stages.get(target) === home.stage).forEach((target) => homes.set(target, home));
  }
  return homes;
}
