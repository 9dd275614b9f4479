/** A power beyond managing the release, which the installer holds because Helm or the chart needs it. */
export interface RbacRisk {
  /** A stable name for this kind of power, such as `read-secrets`. The manual lists them. */
  readonly id: string;

  /**
   * The namespace in which the installer has the power.
   *
   * @default - it has it cluster-wide
   */
  readonly namespace?: string;

  /** What the installer can do and where, as a sentence. */
  readonly description: string;

  /** Whether the installer can work its way from this power to control of the whole cluster. */
  readonly amountsToClusterAdmin: boolean;
}
