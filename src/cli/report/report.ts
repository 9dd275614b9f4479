import { Option } from 'commander';
import { buildReport } from './build';
import { Report } from './content';
import { layOut } from './document';
import { toHtml } from './html';
import { toMarkdown } from './markdown';
import { Filter, selectStacks } from './selection';
import { readAssembly } from '../../app-model/from-assembly';
import { ExitCode, Subcommand } from '../command';
import { toJson } from '../terminal';

const FORMATS = {
  markdown: (content: Report): string => toMarkdown(layOut(content)),
  json: toJson,
  html: (content: Report): string => toHtml(layOut(content)),
};

export const report: Subcommand = {
  name: 'report',

  configure(command) {
    command
      .summary('describe every identity of an assembly for a security review')
      .description('Print who may assume each identity, what it may do and why, its findings and risks, and who has access to each cluster.')
      .argument('[assembly]', 'the folder that `cdk synth` wrote', 'cdk.out')
      .addOption(new Option('--format <format>', 'the format; html is one self-contained page').choices(Object.keys(FORMATS)).default('markdown'))
      .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
      .option('--stage <path>', 'only this stage, such as Prod; may be repeated, and may hold *', collect)
      .option('--stack <path>', 'only this stack and its nested ones, such as Prod/Iam; may be repeated, and may hold *', collect);
  },

  async run(command, io) {
    const { format, ...filter } = command.opts<{ format: keyof typeof FORMATS } & Filter>();
    const app = readAssembly(command.processedArgs[0]);
    io.stdout.write(FORMATS[format](buildReport(app, selectStacks(app, filter))));
    return ExitCode.DONE;
  },
};

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
