import { NEWER_TLS_DIFFERENCE } from './api-gateway';
import { TfsecRule } from '../tfsec-rule';

const DISTRIBUTION = 'AWS::CloudFront::Distribution';
const LOAD_BALANCER = 'AWS::ElasticLoadBalancingV2::LoadBalancer';
const LISTENER = 'AWS::ElasticLoadBalancingV2::Listener';

/** A policy's name gives the oldest TLS that it accepts: `TLS13-1-1-2021-06` accepts 1.1. One that gives none accepts 1.0. */
const OUTDATED_SSL_POLICY = /^ELBSecurityPolicy-((FS-)?\d{4}-|(TLS|TLS13|FS)-1-[01]-)/;

export const EDGE_RULES: TfsecRule[] = [
  {
    id: 'aws-cloudfront-enable-logging',
    avdId: 'AVD-AWS-0010',
    severity: 'MEDIUM',
    types: [DISTRIBUTION],
    problem: 'The distribution keeps no access logs.',
    fix: 'Set enableLogging: true on the Distribution.',
    fails: (distribution) => distribution.get('DistributionConfig.Logging.Bucket').isMissing,
  },
  {
    id: 'aws-cloudfront-enable-waf',
    avdId: 'AVD-AWS-0011',
    severity: 'HIGH',
    types: [DISTRIBUTION],
    problem: 'The distribution has no web ACL.',
    fix: 'Set webAclId on the Distribution.',
    fails: (distribution) => distribution.get('DistributionConfig.WebACLId').isMissing,
  },
  {
    id: 'aws-cloudfront-enforce-https',
    avdId: 'AVD-AWS-0012',
    severity: 'CRITICAL',
    types: [DISTRIBUTION],
    problem: 'A behavior of the distribution accepts plain HTTP.',
    fix: 'Set viewerProtocolPolicy: ViewerProtocolPolicy.REDIRECT_TO_HTTPS or HTTPS_ONLY on every behavior.',
    fails: (distribution) => [distribution.get('DistributionConfig.DefaultCacheBehavior'), ...distribution.get('DistributionConfig.CacheBehaviors').items]
      .filter((behavior) => behavior.get('ViewerProtocolPolicy').or('allow-all').is('allow-all'))
      .map((behavior) => behavior.get('PathPattern').literal ?? ''),
  },
  {
    id: 'aws-cloudfront-use-secure-tls-policy',
    avdId: 'AVD-AWS-0013',
    severity: 'HIGH',
    types: [DISTRIBUTION],
    problem: 'The distribution allows a TLS policy older than TLSv1.2_2021.',
    fix: 'Set certificate and minimumProtocolVersion: SecurityPolicyProtocol.TLS_V1_2_2021 on the Distribution.',
    difference: NEWER_TLS_DIFFERENCE,
    fails: (distribution) => distribution.get('DistributionConfig.ViewerCertificate.MinimumProtocolVersion').differsFrom(/^TLSv1\.[23]_20(2[1-9]|[3-9]\d)$/),
  },
  {
    id: 'aws-elb-use-secure-tls-policy',
    avdId: 'AVD-AWS-0047',
    severity: 'CRITICAL',
    types: [LISTENER],
    problem: 'The listener uses an outdated TLS policy.',
    fix: 'Set sslPolicy: SslPolicy.RECOMMENDED_TLS on the listener.',
    difference: 'Every policy that accepts TLS 1.0 or 1.1 fails, not only the four that tfsec lists. So does a TLS listener that names no policy.',
    fails: (listener) => (listener.get('SslPolicy').isMissing
      ? listener.get('Protocol').is('HTTPS', 'TLS')
      : listener.get('SslPolicy').matches(OUTDATED_SSL_POLICY)),
  },
  {
    id: 'aws-elb-drop-invalid-headers',
    avdId: 'AVD-AWS-0052',
    severity: 'HIGH',
    types: [LOAD_BALANCER],
    problem: 'The load balancer passes on invalid HTTP headers.',
    fix: 'Set dropInvalidHeaderFields: true on the ApplicationLoadBalancer.',
    fails: (balancer) => balancer.get('Type').or('application').is('application') && balancer.get('LoadBalancerAttributes').items
      .every((attribute) => attribute.get('Key').isNot('routing.http.drop_invalid_header_fields.enabled') || attribute.get('Value').isOff),
  },
  {
    id: 'aws-elb-alb-not-public',
    avdId: 'AVD-AWS-0053',
    severity: 'HIGH',
    types: [LOAD_BALANCER],
    problem: 'The load balancer faces the internet.',
    fix: 'Set internetFacing: false on the load balancer, or acknowledge that it is meant to be public.',
    fails: (balancer) => balancer.get('Type').isNot('gateway') && balancer.get('Scheme').differsFrom(/^internal$/i),
  },
  {
    id: 'aws-elb-http-not-used',
    avdId: 'AVD-AWS-0054',
    severity: 'CRITICAL',
    types: [LISTENER],
    problem: 'The listener serves plain HTTP.',
    fix: 'Set protocol: ApplicationProtocol.HTTPS on the listener, or use loadBalancer.addRedirect().',
    fails: (listener) => listener.get('Protocol').is('HTTP') && listener.get('DefaultActions').items.every((action) => action.get('Type').isNot('redirect')),
  },
];
