// The rules of `LeastPrivilegeChecks` that a statement may acknowledge in its `findings`.
export const DEFEATABLE_TAG_GUARD = 'LeastPrivilege-DefeatableTagGuard';
export const PASS_ROLE = 'LeastPrivilege-PassRole';
export const PRIVILEGE_ESCALATION = 'LeastPrivilege-PrivilegeEscalation';
export const UNBOUNDED_WRITE = 'LeastPrivilege-UnboundedWrite';
