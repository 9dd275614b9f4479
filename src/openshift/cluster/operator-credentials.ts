import { Fn } from 'aws-cdk-lib';
import { IOIDCProviderRef, OidcProviderNative } from 'aws-cdk-lib/aws-iam';
import { Construct, IConstruct } from 'constructs';
import { AccessKeyOptions } from '../../identity/options';
import { issuerOf } from '../../identity/service-accounts';
import { Context } from '../../permissions/context';
import { Format, FORMATS } from '../../permissions/formats';
import { AUDIENCE } from '../operator';

const HTTPS = 'https://';

const ISSUER_URL: Format = {
  description: 'an issuer\'s URL, such as https://oidc.example.com/prod, with no port, query or final slash',
  pattern: /^https:\/\/[A-Za-z0-9.-]+(\/[\w.-]+)*$/,
  longest: 255,
};

/** @internal */
export interface WebIdentity {
  readonly provider: IOIDCProviderRef;
  readonly issuerUrl: string;
  /** The provider's resource, if the roles must wait for it although they do not refer to it. */
  readonly resource?: IConstruct;
}

/** How a cluster's operators sign in to AWS: with short-lived tokens and a role each, or with a user and a static key each. */
export class OperatorCredentials {
  /**
   * STS mode, through an IAM OIDC provider that you manage. Its client IDs must include `openshift`.
   *
   * @param provider the provider of the cluster's issuer
   */
  public static fromOidcProvider(provider: IOIDCProviderRef): OperatorCredentials {
    return new OperatorCredentials((_, { inputs }) => {
      const arn = inputs.text('credentials (its provider)', provider?.oidcProviderRef?.oidcProviderArn, FORMATS.oidcProviderArn);
      return { provider, issuerUrl: HTTPS + issuerOf(arn) };
    });
  }

  /**
   * STS mode, through an IAM OIDC provider that step two creates. Publish the issuer's documents before that.
   *
   * @param url the cluster's `serviceAccountIssuer`, such as `https://oidc.example.com/prod`
   */
  public static fromIssuerUrl(url: string): OperatorCredentials {
    return new OperatorCredentials((scope, { env, inputs }) => {
      const issuerUrl = inputs.text('credentials (its issuer URL)', url, ISSUER_URL);
      // The second audience is that of the pod identity webhook, through which your own pods get roles.
      const resource = new OidcProviderNative(scope, 'OidcProvider', { url: issuerUrl, clientIds: [AUDIENCE, 'sts.amazonaws.com'] });
      // The resource's own ARN is a deploy-time value, which would turn each trust policy into a string that cdk diff cannot read.
      const issuer = issuerUrl.startsWith(HTTPS) ? issuerUrl.slice(HTTPS.length) : Fn.select(1, Fn.split(HTTPS, issuerUrl));
      return { provider: OidcProviderNative.fromOidcProviderArn(scope, 'Issuer', env.iam(`oidc-provider/${issuer}`)), issuerUrl, resource };
    });
  }

  /**
   * Static keys, which are kept in Secrets Manager only.
   *
   * @param options the serial number and the encryption of every operator's key
   */
  public static accessKeys(options: AccessKeyOptions): OperatorCredentials {
    return new OperatorCredentials(undefined, options);
  }

  /** @internal */
  public readonly _webIdentity?: (scope: Construct, context: Context) => WebIdentity;

  /** @internal */
  public readonly _accessKey?: AccessKeyOptions;

  private constructor(webIdentity?: (scope: Construct, context: Context) => WebIdentity, accessKey?: AccessKeyOptions) {
    this._webIdentity = webIdentity;
    this._accessKey = accessKey;
  }
}
