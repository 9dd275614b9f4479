export * from './tfsec/severity';
export * from './tfsec/tfsec-checks';
