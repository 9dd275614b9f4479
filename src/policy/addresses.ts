import { isIP } from 'node:net';

/** A range of IP addresses, as the bits that they all start with. */
export interface AddressRange {
  readonly version: number;
  readonly prefix: string;
}

/** Reads an address or a CIDR block. Gives `undefined` for anything else. */
export function addressRange(text: string): AddressRange | undefined {
  const [, address = '', length] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const version = isIP(address);
  if (version === 0) {
    return undefined;
  }
  const [head, tail = ''] = address.split('::').map((half) => half.split(':').map(bitsOf).join(''));
  const bits = head.padEnd((version === 4 ? 32 : 128) - tail.length, '0') + tail;
  return Number(length) > bits.length ? undefined : { version, prefix: bits.slice(0, Number(length ?? bits.length)) };
}

function bitsOf(group: string): string {
  if (group.includes('.')) {
    return group.split('.').map((byte) => Number(byte).toString(2).padStart(8, '0')).join('');
  }
  return group && parseInt(group, 16).toString(2).padStart(16, '0');
}
