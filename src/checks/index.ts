export * from './least-privilege/least-privilege-checks';
export * from './tfsec/severity';
export * from './tfsec/tfsec-checks';
