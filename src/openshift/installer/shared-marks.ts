import { Plan, toCreate, toDestroy } from './plan';
import { ec2, elb } from '../../permissions/actions';
import { UNBOUNDED_WRITE } from '../../permissions/findings';
import { residual, unscopable } from '../../permissions/recipes';
import { Grant } from '../../permissions/statement';

/** `destroy cluster` ends by removing every `shared` mark, whoever made it, and retries without a pause until none is left. */
export function removeSharedMarks(plan: Plan): Grant[] {
  const { env, cluster } = plan;
  const removal = {
    reason: 'The installer removes the cluster\'s tag from whatever was shared with the cluster, such as the machines of the UPI templates.',
    risk: 'It can remove this cluster\'s tag, and no other, from any resource of EC2 or ELB.',
    findings: [UNBOUNDED_WRITE],
  };
  return toDestroy(plan, [
    unscopable(['tag:UntagResources'], 'The tagging API only passes the removal of a tag on, and the resource\'s own service then authorizes it.'),
    residual({
      ...removal,
      actions: ec2('DeleteTags'),
      resources: [env.sharedEc2('*')],
      conditions: cluster.onlyClusterTag(),
    }),
    residual({
      ...removal,
      actions: elb('RemoveTags'),
      resources: [env.elb('*')],
      conditions: cluster.noOtherTag(),
    }),
  ]);
}

export function markDedicatedHosts(plan: Plan): Grant[] {
  return toCreate(plan, [residual({
    actions: ec2('CreateTags'),
    resources: plan.env.everyEc2('dedicated-host'),
    conditions: plan.cluster.onlySharedMark(),
    reason: 'The installer marks your dedicated hosts as shared with the cluster.',
    risk: 'It can mark any dedicated host as shared with this cluster, which gives it no right to that host.',
    findings: [UNBOUNDED_WRITE],
  })]);
}
