/** Options of an identity that is confined to one OpenShift cluster by its tags or names. */
export interface InfrastructureOptions {
  /**
   * The cluster's infrastructure ID, such as `prod-x7k2p`: its name plus a random suffix. The plain name matches nothing.
   *
   * Read it with `oc get infrastructure cluster -o jsonpath='{.status.infrastructureName}'`, or before the installation from
   * `manifests/cluster-infrastructure-02-config.yml`.
   */
  readonly infrastructureId: string;
}
