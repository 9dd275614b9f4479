import * as fs from 'node:fs';
import * as path from 'node:path';
import type { Request } from './simulate';

const FOLDER = path.join(__dirname, '..', 'recordings');

/** One distinct call that a real controller made: see test/recordings/README.md. */
export interface RecordedCall {
  readonly scenario: string;
  readonly setup: string;
  readonly expect: 'allow' | 'deny' | 'gap' | 'undecided';
  readonly count: number;
  readonly service: string;
  readonly operation: string;
  readonly region: string;
  readonly parameters: any;
  readonly requests: (Request & { readonly implied?: unknown; readonly missing?: unknown })[];
}

/** The construct's props during a part of a recording. */
export interface Setup {
  readonly needs: string[];
  readonly props?: Record<string, unknown>;
}

export interface Recording {
  readonly name: string;
  /** The title of the fixture that builds its construct. */
  readonly fixture: string;
  readonly controller: string;
  readonly setups: Record<string, Setup>;
  readonly calls: RecordedCall[];
}

/** Every recording, or those of one fixture. */
export function readRecordings(fixture?: string): Recording[] {
  const read = (file: string) => fs.readFileSync(path.join(FOLDER, file), 'utf8');
  return fs.readdirSync(FOLDER).filter((file) => file.endsWith('.jsonl')).sort()
    .map((file) => path.basename(file, '.jsonl'))
    .map((name) => ({ name, ...JSON.parse(read(`${name}.json`)) }))
    .filter((recording) => fixture === undefined || recording.fixture === fixture)
    .map((recording) => ({ ...recording, calls: read(`${recording.name}.jsonl`).trim().split('\n').map((line) => JSON.parse(line)) }));
}
