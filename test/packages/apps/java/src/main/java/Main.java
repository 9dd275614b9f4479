import io.github.cdklabs.cdknag.AwsSolutionsChecks;
import java.util.List;
import java.util.Map;
import software.amazon.awscdk.App;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.Validations;
import software.amazon.awscdk.services.iam.OidcProviderNative;

// The test fills in the package's name, which follows the repository's.
import LIBRARY_PACKAGE.*;

public class Main {
    public static void main(String[] args) {
        App app = App.Builder.create().analyticsReporting(false).build();
        Validations.of(app).addPlugins(new TfsecChecks(app), new LeastPrivilegeChecks(app));
        Stack stack = new Stack(app, "Iam");

        OidcProviderNative provider = OidcProviderNative.Builder.create(stack, "Provider").url("https://oidc.example.com").build();
        WorkerInstanceRole worker = new WorkerInstanceRole(stack, "Worker");
        ControllerManagerRole controlPlane = ControllerManagerRole.Builder.create(stack, "ControlPlane").clusterName("prod-x7k2p").build();
        ImageRegistryUser.Builder.create(stack, "Registry")
                .infrastructureId("prod-x7k2p")
                .accessKey(AccessKeyOptions.builder().serial(1).build())
                .build();
        MachineApiRole.Builder.create(stack, "MachineApi")
                .infrastructureId("prod-x7k2p")
                .identity(Identity.irsa(provider))
                .nodeRoles(List.of(worker.getRole(), controlPlane.getRole()))
                .build();
        KarpenterIrsaRole.Builder.create(stack, "Karpenter")
                .clusterName("prod")
                .version("1.14.1")
                .oidcProvider(provider)
                .nodeRoles(List.of(worker.getRole()))
                .build();
        WorkloadRole.Builder.create(stack, "Reaper")
                .identity(Identity.irsa(provider))
                .namespace("ops")
                .serviceAccountNames(List.of("reaper"))
                .permissions(List.of(
                        Permission.readInRegion(ReadInRegionOptions.builder().actions(List.of("ec2:DescribeVolumes")).reason("Find volumes.").build()),
                        Permission.statement(StatementOptions.builder()
                                .actions(List.of("sns:Publish"))
                                .resources(List.of("arn:aws:sns:us-west-2:111122223333:alerts"))
                                .conditions(Map.of("Bool", Map.of("aws:SecureTransport", List.of("true"))))
                                .reason("Report them.")
                                .build())))
                .build();

        app.synth();

        // cdk-nag's own packs do not work as plugins on the lowest aws-cdk-lib.
        if (!new AwsSolutionsChecks().validateScope(app).getSuccess()) {
            throw new IllegalStateException("AwsSolutionsChecks has findings.");
        }
    }
}
