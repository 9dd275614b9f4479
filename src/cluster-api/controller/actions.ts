function actionsOf(service: string): (...names: string[]) => string[] {
  return (...names) => names.map((name) => `${service}:${name}`);
}

export const autoscaling = actionsOf('autoscaling');
export const ec2 = actionsOf('ec2');
export const eks = actionsOf('eks');
export const elb = actionsOf('elasticloadbalancing');
export const s3 = actionsOf('s3');
