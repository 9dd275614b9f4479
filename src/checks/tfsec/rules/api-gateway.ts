import { TfsecRule } from '../tfsec-rule';

const STAGE = 'AWS::ApiGateway::Stage';

/** `TLS_1_2`, and the stricter policies that API Gateway has added since. */
export const API_TLS_1_2_OR_LATER = /^(TLS_1_2$|SecurityPolicy_TLS1[23]_)/;

export const NEWER_TLS_DIFFERENCE = 'The stricter TLS policies that AWS has added since pass too.';

export const API_GATEWAY_RULES: TfsecRule[] = [
  {
    id: 'aws-api-gateway-enable-access-logging',
    avdId: 'AVD-AWS-0001',
    severity: 'MEDIUM',
    types: [STAGE, 'AWS::ApiGatewayV2::Stage'],
    problem: 'The stage keeps no access logs.',
    fix: 'Set deployOptions.accessLogDestination on the RestApi, or accessLogSettings on the HTTP or WebSocket stage.',
    fails: (stage, { type }) => stage.get(type === STAGE ? 'AccessLogSetting' : 'AccessLogSettings').get('DestinationArn').isMissing,
  },
  {
    id: 'aws-api-gateway-enable-cache-encryption',
    avdId: 'AVD-AWS-0002',
    severity: 'MEDIUM',
    types: [STAGE],
    problem: 'The stage caches responses without encrypting them.',
    fix: 'Set deployOptions.cacheDataEncrypted: true on the RestApi.',
    fails: (stage) => stage.get('MethodSettings').items.some((method) => method.get('CachingEnabled').isOn && method.get('CacheDataEncrypted').isOff),
  },
  {
    id: 'aws-api-gateway-enable-tracing',
    avdId: 'AVD-AWS-0003',
    severity: 'LOW',
    types: [STAGE],
    problem: 'The stage is not traced with X-Ray.',
    fix: 'Set deployOptions.tracingEnabled: true on the RestApi.',
    fails: (stage) => stage.get('TracingEnabled').isOff,
  },
  {
    id: 'aws-api-gateway-no-public-access',
    avdId: 'AVD-AWS-0004',
    severity: 'LOW',
    types: ['AWS::ApiGateway::Method'],
    problem: 'The method needs neither authorization nor an API key.',
    fix: 'Set authorizationType, authorizer or apiKeyRequired in the options of addMethod().',
    difference: 'OPTIONS methods are excused. tfsec means to excuse them, but compares with "OPTION".',
    fails: (method) => method.get('HttpMethod').isNot('OPTIONS') && method.get('ApiKeyRequired').isOff
      && method.get('AuthorizationType').or('NONE').is('NONE'),
  },
  {
    id: 'aws-api-gateway-use-secure-tls-policy',
    avdId: 'AVD-AWS-0005',
    severity: 'HIGH',
    types: ['AWS::ApiGateway::DomainName', 'AWS::ApiGatewayV2::DomainName'],
    problem: 'The domain name does not demand TLS 1.2.',
    fix: 'Set securityPolicy: SecurityPolicy.TLS_1_2 on the DomainName.',
    difference: NEWER_TLS_DIFFERENCE,
    fails: (domain) => {
      const configurations = domain.get('DomainNameConfigurations');
      return (configurations.isMissing ? [domain] : configurations.items).some((item) => item.get('SecurityPolicy').differsFrom(API_TLS_1_2_OR_LATER));
    },
  },
  {
    id: 'aws-api-gateway-enable-cache',
    avdId: 'AVD-AWS-0190',
    severity: 'LOW',
    types: [STAGE],
    problem: 'The stage has method settings that leave caching off.',
    fix: 'Set deployOptions.cachingEnabled: true on the RestApi.',
    fails: (stage) => stage.get('MethodSettings').items.some((method) => method.get('CachingEnabled').isOff),
  },
];
