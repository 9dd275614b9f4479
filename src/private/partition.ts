const PARTITIONS: [regions: RegExp, partition: string][] = [[/^cn-/, 'aws-cn'], [/^us-gov-/, 'aws-us-gov'], [/^[a-z]{2}-[a-z]+-\d+$/, 'aws']];

/** The partition of a commercial, Chinese or GovCloud region. `RegionInfo` knows more, but loading it adds a fifth to a small app's time. */
export function partitionOf(region: string = ''): string | undefined {
  return PARTITIONS.find(([regions]) => regions.test(region))?.[1];
}
