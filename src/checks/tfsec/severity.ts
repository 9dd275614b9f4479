/**
 * How serious tfsec rates a finding.
 */
export enum TfsecSeverity {
  /** tfsec's `LOW`. */
  LOW = 'LOW',
  /** tfsec's `MEDIUM`. */
  MEDIUM = 'MEDIUM',
  /** tfsec's `HIGH`. */
  HIGH = 'HIGH',
  /** tfsec's `CRITICAL`. */
  CRITICAL = 'CRITICAL',
}
