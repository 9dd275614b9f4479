import { BlockList, isIP } from 'node:net';
import { Value } from '../../template/value';

/** The loopback, link-local, private and shared ranges, which tfsec does not count as public. */
const PRIVATE_RANGES = [
  '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16', '::1/128', 'fc00::/7', 'fe80::/10',
].map((cidr) => parse(cidr)!);

interface Range {
  readonly address: string;
  readonly family: 'ipv4' | 'ipv6';
  readonly prefixLength: number;
  readonly isOneAddress: boolean;
}

/** Whether a CIDR block or an address reaches outside the private ranges. */
export function isPublic(cidr: Value): boolean {
  const range = parse(cidr.literal ?? '');
  return range !== undefined && !PRIVATE_RANGES.some((outer) => contains(outer, range));
}

/** Whether a CIDR block is public and holds more than one address. */
export function isPublicRange(cidr: Value): boolean {
  return isPublic(cidr) && !parse(cidr.literal!)!.isOneAddress;
}

function parse(cidr: string): Range | undefined {
  const [address, prefix] = cidr.split('/');
  const version = isIP(address);
  const bits = version === 4 ? 32 : 128;
  const prefixLength = Number(prefix ?? bits);
  return version && prefixLength <= bits ? { address, family: version === 4 ? 'ipv4' : 'ipv6', prefixLength, isOneAddress: prefixLength === bits } : undefined;
}

function contains(outer: Range, inner: Range): boolean {
  const list = new BlockList();
  list.addSubnet(outer.address, outer.prefixLength, outer.family);
  return outer.family === inner.family && outer.prefixLength <= inner.prefixLength && list.check(inner.address, inner.family);
}
