import * as apigateway from 'aws-cdk-lib/aws-apigateway';
import * as apigatewayV2 from 'aws-cdk-lib/aws-apigatewayv2';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import * as cloudfront from 'aws-cdk-lib/aws-cloudfront';
import { HttpOrigin } from 'aws-cdk-lib/aws-cloudfront-origins';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elb from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Scenario, vpcIn } from './scenario';

const CERTIFICATE = 'arn:aws:acm:us-east-1:111122223333:certificate/1';

export const NETWORK_SCENARIOS: Scenario[] = [
  [[1, 2, 3, 4, 5, 190], (stack, ok) => new apigateway.RestApi(stack, 'Api', {
    deployOptions: {
      accessLogDestination: ok(1) ? new apigateway.LogGroupLogDestination(new LogGroup(stack, 'Logs')) : undefined,
      cacheDataEncrypted: ok(2),
      tracingEnabled: ok(3),
      cachingEnabled: ok(190),
    },
    defaultCorsPreflightOptions: { allowOrigins: ['https://example.com'] },
    domainName: {
      domainName: 'api.example.com',
      certificate: Certificate.fromCertificateArn(stack, 'Certificate', CERTIFICATE),
      securityPolicy: ok(5) ? apigateway.SecurityPolicy.TLS_1_2 : apigateway.SecurityPolicy.TLS_1_0,
    },
  }).root.addMethod('GET', undefined, ok(4) ? { authorizationType: apigateway.AuthorizationType.IAM } : {})],
  [[1, 5], (stack, ok) => [
    new apigatewayV2.HttpApi(stack, 'Api', { createDefaultStage: false }).addStage('Live', {
      accessLogSettings: ok(1) ? { destination: new apigatewayV2.LogGroupLogDestination(new LogGroup(stack, 'Logs')) } : undefined,
    }),
    new apigatewayV2.DomainName(stack, 'Domain', {
      domainName: 'api.example.com',
      certificate: Certificate.fromCertificateArn(stack, 'Certificate', CERTIFICATE),
      securityPolicy: ok(5) ? apigatewayV2.SecurityPolicy.TLS_1_2 : undefined,
    }),
  ]],
  [[10, 11, 12, 13], (stack, ok) => new cloudfront.Distribution(stack, 'Cdn', {
    defaultBehavior: { origin: new HttpOrigin('example.com'), viewerProtocolPolicy: cloudfront.ViewerProtocolPolicy.HTTPS_ONLY },
    additionalBehaviors: {
      '/api': { origin: new HttpOrigin('example.com'), viewerProtocolPolicy: ok(12) ? cloudfront.ViewerProtocolPolicy.HTTPS_ONLY : undefined },
    },
    enableLogging: ok(10),
    webAclId: ok(11) ? 'acl' : undefined,
    domainNames: ['example.com'],
    certificate: Certificate.fromCertificateArn(stack, 'Certificate', CERTIFICATE),
    minimumProtocolVersion: ok(13) ? cloudfront.SecurityPolicyProtocol.TLS_V1_2_2021 : cloudfront.SecurityPolicyProtocol.TLS_V1_2_2019,
  })],
  [[47, 52, 53, 54], (stack, ok) => {
    const balancer = new elb.ApplicationLoadBalancer(stack, 'Balancer', { vpc: vpcIn(stack), dropInvalidHeaderFields: ok(52), internetFacing: !ok(53) });
    const defaultAction = elb.ListenerAction.fixedResponse(200);
    const sslPolicy = ok(47) ? elb.SslPolicy.RECOMMENDED_TLS : undefined;
    balancer.addListener('Https', { port: 443, certificates: [elb.ListenerCertificate.fromArn(CERTIFICATE)], sslPolicy, defaultAction });
    return ok(54) ? balancer.addRedirect() : balancer.addListener('Http', { port: 80, defaultAction });
  }],
  [[99, 104, 107], (stack, ok) => {
    const group = new ec2.SecurityGroup(stack, 'Group', { vpc: vpcIn(stack), description: ok(99) ? 'Web' : 'Managed by Terraform', allowAllOutbound: !ok(104) });
    group.addIngressRule(ec2.Peer.ipv4('203.0.113.7/32'), ec2.Port.SSH);
    group.addIngressRule(ec2.Peer.ipv4(ok(107) ? '10.0.0.0/8' : '10.0.0.0/7'), ec2.Port.HTTPS);
  }],
  [[107, 124], (stack, ok) => new ec2.CfnSecurityGroupIngress(stack, 'Rule', {
    groupId: 'sg-1', ipProtocol: 'tcp', cidrIpv6: ok(107) ? 'fd00::/8' : '::/0', description: ok(124) ? 'Web' : undefined,
  })],
  [[102, 105], (stack, ok) => new ec2.NetworkAcl(stack, 'Acl', { vpc: vpcIn(stack) }).addEntry('In', {
    ruleNumber: 1,
    traffic: ok(102) ? ec2.AclTraffic.tcpPort(443) : ec2.AclTraffic.allTraffic(),
    cidr: ok(105) ? ec2.AclCidr.ipv4('172.16.0.0/12') : ec2.AclCidr.anyIpv4(),
  })],
  [[164, 178], (stack, ok) => new ec2.Vpc(stack, 'Vpc', {
    subnetConfiguration: [{ name: 'public', subnetType: ec2.SubnetType.PUBLIC, mapPublicIpOnLaunch: !ok(164) }],
    flowLogs: ok(178) ? { all: {} } : {},
  })],
];
