/** Starts each of the pack's rule IDs. */
export const PACK_NAME = 'LeastPrivilege';
