import { pipeline, Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { createGunzip } from 'node:zlib';
import { InputError } from '../private/input-error';
import { encodingOf, normalizeText } from '../private/text';

/** Enough to tell gzip, the encoding, and whether it is text. */
const HEAD_BYTES = 4096;

/**
 * Turns a log's bytes into text whose lines end in LF, piece by piece. It may be gzip, and UTF-8 or UTF-16.
 *
 * @param onDamage called if compressed data ends early or is corrupt. What came before has been given by then.
 */
export async function* decodeLog(bytes: AsyncIterable<Uint8Array>, source: string, onDamage: () => void): AsyncGenerator<string> {
  let { head, all } = await peek(bytes);
  // Firehose compresses what CloudWatch Logs has compressed already.
  for (let layers = 0; layers < 2 && head[0] === 0x1f && head[1] === 0x8b; layers++) {
    ({ head, all } = await peek(gunzip(all, onDamage)));
  }
  const encoding = encodingOf(head);
  if (isBinary(new TextDecoder(encoding).decode(head.subarray(0, HEAD_BYTES), { stream: true }))) {
    throw new InputError(source, 'This is not text. Give a log as UTF-8 or UTF-16, plain or compressed with gzip.');
  }
  // StringDecoder is several times as fast, and has no big-endian UTF-16.
  const [utf8, utf16] = [new StringDecoder('utf8'), new TextDecoder(encoding)];
  let returns = '';
  for await (const chunk of all) {
    const text = returns + (encoding === 'utf-8' ? utf8.write(chunk) : utf16.decode(chunk, { stream: true }));
    // The line feed that goes with these may be in the next piece.
    returns = /\r*$/.exec(text.slice(-2))![0];
    yield text.includes('\r') || text.includes('\uFEFF') ? normalizeText(text.slice(0, text.length - returns.length)) : text;
  }
}

/** A stray control character or a line of Latin-1 does not make a log binary. */
function isBinary(text: string): boolean {
  return (text.match(/[^\P{Cc}\t\n\r\x1b]|\uFFFD/gu) ?? []).length > text.length / 10;
}

/** The first bytes of a stream, and all of it again. */
async function peek(bytes: AsyncIterable<Uint8Array>): Promise<{ head: Buffer; all: AsyncIterable<Uint8Array> }> {
  const iterator = bytes[Symbol.asyncIterator]();
  const chunks: Uint8Array[] = [];
  for (let size = 0, next; size < HEAD_BYTES && !(next = await iterator.next()).done; size += next.value.length) {
    chunks.push(next.value);
  }
  const head = Buffer.concat(chunks);
  async function* all(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all() };
}

async function* gunzip(bytes: AsyncIterable<Uint8Array>, onDamage: () => void): AsyncGenerator<Uint8Array> {
  try {
    // A failure reaches this loop too, so the callback has nothing to do.
    yield* pipeline(Readable.from(bytes), createGunzip({ chunkSize: 64 * 1024 }), () => {});
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) {
      throw error;
    }
    onDamage();
  }
}
