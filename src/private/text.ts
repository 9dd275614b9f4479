import * as fs from 'node:fs';
import { InputError } from './input-error';

const MAX_INPUT_MEGABYTES = 50;
const CHUNK_BYTES = 1024 * 1024;

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: 'There is no such file.',
  ENOTDIR: 'There is no such file.',
  EISDIR: 'This is a folder, and a file is needed.',
  EACCES: 'There is no permission to read it.',
};

/** Refuses input that is too large to be what we were asked to read. */
export function checkInputSize(bytes: number, source: string): void {
  if (bytes > MAX_INPUT_MEGABYTES * 1024 * 1024) {
    throw new InputError(source, `The input is over the limit of ${MAX_INPUT_MEGABYTES} MB. Check that it is the right file, or split it.`);
  }
}

/** Reads a user's file, and decodes it as `decodeText` does. */
export function readTextFile(path: string): string {
  try {
    return decodeText(readLimited(path), path);
  } catch (error) {
    throw readFailure(error, path);
  }
}

/** Reads a stream to its end, and decodes it as `decodeText` does. */
export async function readTextStream(stream: AsyncIterable<Uint8Array>, source: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkInputSize(size += chunk.length, source);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), source);
}

/** Decodes UTF-8, or the UTF-16 that PowerShell's `>` writes. The result has no byte order mark, and its lines end in LF. */
export function decodeText(bytes: Uint8Array, source: string): string {
  checkInputSize(bytes.length, source);
  const text = decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  if (text.includes('\0')) {
    throw new InputError(source, 'This is not text. Unpack it if it is an archive, or save it as UTF-8.');
  }
  return normalizeText(text);
}

/** Ends every line in LF, and drops byte order marks, which joining files leaves at the start of later lines too. */
export function normalizeText(text: string): string {
  return text.replace(/\r\r\n|\r\n?/g, '\n').replace(/^\uFEFF+/gm, '');
}

/** The encoding of a text that starts with these bytes. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  // Without a byte order mark, the zero half of an ASCII first character gives the order away.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) {
    return 'utf-16le';
  }
  return (first === 0xfe && second === 0xff) || (first === 0 && second > 0) ? 'utf-16be' : 'utf-8';
}

/** What to tell the user about an error from reading a file. An error of another kind comes back as it is. */
export function readFailure(error: unknown, path: string): unknown {
  const code = (error as NodeJS.ErrnoException).code;
  return code === undefined ? error : new InputError(path, READ_PROBLEMS[code] ?? `It cannot be read (${code}).`);
}

function decode(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  if (encoding === 'utf-8') {
    return bytes.toString('utf8');
  }
  const whole = bytes.subarray(0, bytes.length - bytes.length % 2);
  return (encoding === 'utf-16le' ? whole : Buffer.from(whole).swap16()).toString('utf16le');
}

/** Counts as it reads, because a pipe such as `<(helm template ...)` has no size to check first. */
function readLimited(path: string): Buffer {
  const file = fs.openSync(path, 'r');
  try {
    checkInputSize(fs.fstatSync(file).size, path);
    const chunks: Buffer[] = [];
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let size = 0, read; (read = fs.readSync(file, buffer)) > 0;) {
      checkInputSize(size += read, path);
      chunks.push(Buffer.from(buffer.subarray(0, read)));
    }
    return Buffer.concat(chunks);
  } finally {
    fs.closeSync(file);
  }
}
