/** Which CredentialsRequest to answer. */
export interface CredentialsRequestOptions {
  /** The YAML or JSON file that holds the request. */
  readonly file: string;

  /**
   * The request's `metadata.name`.
   *
   * @default - the file's only request for AWS
   */
  readonly requestName?: string;
}
