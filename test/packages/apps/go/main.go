package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawsiam"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v3"

	// The test fills in the module's path, which follows the repository's.
	lp "LIBRARY_MODULE"
)

func main() {
	defer jsii.Close()

	app := awscdk.NewApp(&awscdk.AppProps{AnalyticsReporting: jsii.Bool(false)})
	awscdk.Validations_Of(app).AddPlugins(lp.NewTfsecChecks(app, nil), lp.NewLeastPrivilegeChecks(app, nil), cdknag.NewAwsSolutionsChecks(app, nil))
	stack := awscdk.NewStack(app, jsii.String("Iam"), nil)
	id := jsii.String("prod-x7k2p")

	provider := awsiam.NewOidcProviderNative(stack, jsii.String("Provider"), &awsiam.OidcProviderNativeProps{Url: jsii.String("https://oidc.example.com")})
	worker := lp.NewWorkerInstanceRole(stack, jsii.String("Worker"), nil)
	controlPlane := lp.NewControllerManagerRole(stack, jsii.String("ControlPlane"), &lp.ControllerManagerRoleProps{ClusterName: id})
	lp.NewImageRegistryUser(stack, jsii.String("Registry"), &lp.ImageRegistryUserProps{
		InfrastructureId: id,
		AccessKey:        &lp.AccessKeyOptions{Serial: jsii.Number(1)},
	})
	lp.NewMachineApiRole(stack, jsii.String("MachineApi"), &lp.MachineApiRoleProps{
		InfrastructureId: id,
		Identity:         lp.Identity_Irsa(provider, nil),
		NodeRoles:        &[]interfacesawsiam.IRoleRef{worker.Role(), controlPlane.Role()},
	})
	lp.NewKarpenterIrsaRole(stack, jsii.String("Karpenter"), &lp.KarpenterIrsaRoleProps{
		ClusterName:  jsii.String("prod"),
		Version:      jsii.String("1.14.1"),
		OidcProvider: provider,
		NodeRoles:    &[]interfacesawsiam.IRoleRef{worker.Role()},
	})
	lp.NewWorkloadRole(stack, jsii.String("Reaper"), &lp.WorkloadRoleProps{
		Identity:            lp.Identity_Irsa(provider, nil),
		Namespace:           jsii.String("ops"),
		ServiceAccountNames: jsii.Strings("reaper"),
		Permissions: &[]lp.Permission{
			lp.Permission_ReadInRegion(&lp.ReadInRegionOptions{Actions: jsii.Strings("ec2:DescribeVolumes"), Reason: jsii.String("Find volumes.")}),
			lp.Permission_Statement(&lp.StatementOptions{
				Actions:    jsii.Strings("sns:Publish"),
				Resources:  jsii.Strings("arn:aws:sns:us-west-2:111122223333:alerts"),
				Conditions: &map[string]*map[string]*[]*string{"Bool": {"aws:SecureTransport": jsii.Strings("true")}},
				Reason:     jsii.String("Report them."),
			}),
		},
	})

	app.Synth(nil)
}
