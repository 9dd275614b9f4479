// Measures the compiled `explain` on generated logs. Run `npx projen compile`, then `npx projen benchmark:explain [megabytes]`.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';

const MEGABYTE = 1024 * 1024;
const COMMAND = path.join(__dirname, '../../lib/cli/bin.js');
const SAMPLES: { log: string }[] = JSON.parse(fs.readFileSync(path.join(__dirname, '../../test/cli/denials.json'), 'utf8'));

/** Makes the child say what it used as it ends. */
const PROBE = 'data:text/javascript,process.on("exit",()=>console.error("\\n"+JSON.stringify(process.resourceUsage())))';

/** Texts that start a pattern again and again without finishing it. Each fills a line as long as a record may be. */
const AWKWARD = [
  'is not authorized to perform: ', 'User: arn:aws:iam::1:', 'AccessDenied ', 'AccessDenied\n', 'User "a" cannot ', '\\', ' ', 'a', '"', '{', '[',
  'not authorized to perform: ec2:A on resource: ', 'attempt to grant extra privileges {[', 'operation error A', '"key":"a","values":{"items":[',
  'unable to validate against any security context constraint .a', 'creating a ', '\x1b[',
];

function ordinaryLine(index: number): string {
  const time = new Date(index * 1000).toISOString();
  if (index % 100 === 0) {
    return SAMPLES[index / 100 % SAMPLES.length].log;
  }
  return index % 2 === 0
    ? JSON.stringify({ level: 'INFO', time, logger: 'controller', message: 'launched nodeclaim', controller: 'nodeclaim.lifecycle', id: index })
    : `I0101 ${time.slice(11, -1)}       1 controller.go:129] "Reconciled" namespace="default" name="machine-${index}" duration="12ms"`;
}

function awkwardLine(index: number): string {
  const text = AWKWARD[index % AWKWARD.length];
  return `INFO AccessDenied "explicitDeny":false,"context":{ ${text.repeat((MEGABYTE - 100) / text.length)}`;
}

function measure(title: string, megabytes: number, line: (index: number) => string): void {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'explain-'));
  const log = path.join(folder, 'log');
  try {
    for (let [index, written] = [0, 0]; written < megabytes * MEGABYTE;) {
      let block = '';
      while (block.length < MEGABYTE) {
        block += `${line(index++)}\n`;
      }
      fs.appendFileSync(log, block);
      written += block.length;
    }
    const start = performance.now();
    const { stderr } = spawnSync(process.execPath, ['--import', PROBE, COMMAND, 'explain', log], { stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' });
    const seconds = (performance.now() - start) / 1000;
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').pop()!);
    console.log(`${title}, ${megabytes} MB: ${seconds.toFixed(1)} s, ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, ${Math.round(maxRSS / 1024)} MB at most`);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

const size = Number(process.argv[2] ?? 1024);
measure('One line in 100 a denial', Math.ceil(size / 8), ordinaryLine);
measure('One line in 100 a denial', size, ordinaryLine);
measure('Every line a denial', Math.ceil(size / 8), (index) => ordinaryLine(index * 100));
measure('Awkward lines of 1 MB', 2 * AWKWARD.length, awkwardLine);
