// aws-cdk-lib's own template validator costs seconds in each test file; the tests that want it switch it back on.
process.env.CDK_VALIDATION = 'false';
process.env.AWS_EC2_METADATA_DISABLED = 'true';
