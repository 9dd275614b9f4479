// Lets a CI job install one chart without cluster-admin, on EKS or, with `cdk synth -c openShift=true`, on OpenShift.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { App, Stack, StackProps, Stage, Validations } from 'aws-cdk-lib';
import * as eks from 'aws-cdk-lib/aws-eks-v2';
import * as iam from 'aws-cdk-lib/aws-iam';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import { HelmInstallerRbac, LeastPrivilegeChecks, RbacSubject, RenderedChart, SccBinding, TfsecChecks } from 'cdk-k8s-least-privilege';

class GpuDriverRbacStack extends Stack {
  constructor(scope: Construct, id: string, props: StackProps) {
    super(scope, id, props);

    const openShift = this.node.tryGetContext('openShift') === 'true';
    const namespace = 'gpu';
    // For an upgrade, list the installed version's render too.
    const renders = [RenderedChart.fromFile(path.join(__dirname, 'gpu-driver.yaml'))];

    // The kubelet plugin gets `privileged`. The controller needs no more than every account has, and gets nothing.
    const sccs = SccBinding.fromRenders(this, 'Sccs', { namespace, renders, openShift });

    const rbac = new HelmInstallerRbac(this, 'Installer', {
      releaseName: 'gpu-driver',
      namespace,
      namespaceLabels: sccs.podSecurityLabels(namespace),
      helmVersion: '4.2.0',
      wait: true,
      renders,
      installer: openShift
        ? RbacSubject.serviceAccount('ci', 'helm')
        : RbacSubject.iamRole(iam.Role.fromRoleArn(this, 'CiRole', 'arn:aws:iam::111122223333:role/ci'), 'gpu-driver-installers'),
    });

    if (openShift) {
      // For `oc apply -f cdk.out/rbac.yaml`.
      fs.writeFileSync(path.join(Stage.of(this)!.outdir, 'rbac.yaml'), [rbac.toYaml(), sccs.toYaml()].join('---\n'));
    } else {
      rbac.applyTo(eks.Cluster.fromClusterAttributes(this, 'Cluster', {
        clusterName: 'prod',
        kubectlProvider: eks.KubectlProvider.fromKubectlProviderAttributes(this, 'Kubectl', {
          serviceToken: 'arn:aws:lambda:us-west-2:111122223333:function:prod-kubectl',
        }),
      }));
    }
  }
}

const app = new App();
Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app), new AwsSolutionsChecks(app));

new GpuDriverRbacStack(app, 'GpuDriverRbac', { env: { account: '111122223333', region: 'us-west-2' } });
