import { Aspects, attachCustomSynthesis, Stack, Validations } from 'aws-cdk-lib';
import { ArtifactType } from 'aws-cdk-lib/cloud-assembly-schema';
import { Construct, IConstruct, MetadataEntry } from 'constructs';

const ARTIFACT_ID = 'cdk-k8s-least-privilege';

/**
 * The CDK writes only the metadata of stacks to the cloud assembly. This adds the acknowledgements that were made above a stack, such as
 * on the App or a Stage, to the manifest, where the command finds them.
 */
export function keepOuterAcknowledgements(root: IConstruct): void {
  // An aspect, because a pack may be made after synthesis, when the tree must not change.
  Aspects.of(root).add({
    visit: (node) => {
      if (node === root && !root.node.tryFindChild(ARTIFACT_ID) && outerAcknowledgements(root).length > 0) {
        attachCustomSynthesis(new Construct(root, ARTIFACT_ID), {
          onSynthesize: ({ assembly }) => assembly.addArtifact(ARTIFACT_ID, {
            type: ArtifactType.NONE,
            metadata: Object.fromEntries(outerAcknowledgements(root)),
          }),
        });
      }
    },
  });
}

/** The acknowledgements outside every stack, each list with its construct's path as a manifest spells it. */
function outerAcknowledgements(scope: IConstruct): Array<[path: string, entries: MetadataEntry[]]> {
  if (Stack.isStack(scope)) {
    return [];
  }
  const entries = scope.node.metadata.filter(({ type }) => type === Validations.ACKNOWLEDGED_RULES_METADATA_KEY)
    .map(({ type, data }) => ({ type, data }));
  const below = scope.node.children.flatMap(outerAcknowledgements);
  return entries.length > 0 ? [[`/${scope.node.path}`, entries], ...below] : below;
}
