/** Spares long lists their service prefix: `ec2('CreateRoute', 'DeleteRoute')`. */
function actionsOf(service: string): (...names: string[]) => string[] {
  return (...names) => names.map((name) => `${service}:${name}`);
}

export const autoscaling = actionsOf('autoscaling');
export const dynamodb = actionsOf('dynamodb');
export const ec2 = actionsOf('ec2');
export const efs = actionsOf('elasticfilesystem');
export const eks = actionsOf('eks');
export const elb = actionsOf('elasticloadbalancing');
export const iam = actionsOf('iam');
export const kms = actionsOf('kms');
export const logs = actionsOf('logs');
export const route53 = actionsOf('route53');
export const s3 = actionsOf('s3');
export const secrets = actionsOf('secretsmanager');
export const sqs = actionsOf('sqs');
export const ssm = actionsOf('ssm');
