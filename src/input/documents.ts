import { CsvStream, findHeader } from './csv-stream';
import { decodeLog } from './decode';
import { JsonStream, Visit } from './json-stream';
import { InputError } from '../private/input-error';
import { checkInputSize } from '../private/text';
import { parseYaml } from '../private/yaml';

/** Enough text to tell the format by. */
export const HEAD_LENGTH = 8192;

/** Parses text that comes piece by piece. Both methods throw an `InputError` where it is damaged. */
export interface TextReader {
  write(text: string): void;
  end(): void;
}

/** The reader for a text that starts so, if it is JSON or a table of events. */
export function streamReaderFor(head: string, source: string, visit: Visit): TextReader | undefined {
  if (/^\s*(\{\s*("|\}|$)|\[\s*([[\]{"]|$)|"\{\\")/.test(head)) {
    return new JsonStream(source, visit);
  }
  // CloudWatch Logs puts the time, and perhaps the stream, before each event that it exports or tails.
  if (/^\s*\d{4}-\d\d-\d\dT\S+\s+(\S+\s+)?\{"eventVersion"/.test(head)) {
    return new JsonStream(source, visit, true);
  }
  const header = findHeader(head);
  return header && new CsvStream(source, visit, header);
}

/**
 * Hands over every JSON value, row of events or YAML document in a file, which may be gzip, and UTF-8 or UTF-16.
 * If the file is damaged, this throws an `InputError` after it has handed over what came before.
 */
export async function readDocuments(bytes: AsyncIterable<Uint8Array>, source: string, visit: Visit): Promise<void> {
  let [head, isDamaged] = ['', false];
  let reader: TextReader | undefined;
  const start = (): TextReader => {
    const started = streamReaderFor(head, source, visit) ?? yamlReader(source, visit);
    started.write(head);
    return started;
  };
  for await (const text of decodeLog(bytes, source, () => { isDamaged = true; })) {
    if (reader) {
      reader.write(text);
    } else if ((head += text).length >= HEAD_LENGTH) {
      reader = start();
    }
  }
  if (!reader && !isDamaged && head.trim() === '') {
    throw new InputError(source, 'It is empty. The command that wrote it may have failed.');
  }
  reader ??= start();
  if (isDamaged) {
    throw new InputError(source, 'The gzip data is cut short or damaged. Fetch the file again.');
  }
  reader.end();
}

function yamlReader(source: string, visit: Visit): TextReader {
  let whole = '';
  return {
    write: (text) => checkInputSize((whole += text).length, source),
    end: () => parseYaml(whole, source).forEach(({ value, line }) => [value].flat().forEach((item) => visit(item, line))),
  };
}
