import { Option } from 'commander';
import { layOut } from './document';
import { toHtml } from './html';
import { toMarkdown } from './markdown';
import { buildReport, Report } from './model';
import { readIdentities } from '../../app-model/assembly';
import { ExitCode, Subcommand } from '../command';
import { toJson } from '../terminal';

const FORMATS = {
  markdown: (content: Report): string => toMarkdown(layOut(content)),
  json: toJson,
  html: (content: Report): string => toHtml(layOut(content), content),
};

export const report: Subcommand = {
  name: 'report',

  configure(command) {
    command
      .summary('describe every identity of an assembly for a security review')
      .description('Print who may assume each identity, what it may do and why, its wildcards, acknowledgements and residual risks.')
      .argument('[assembly]', 'the folder that `cdk synth` wrote', 'cdk.out')
      .addOption(new Option('--format <format>', 'the format; html is one self-contained page').choices(Object.keys(FORMATS)).default('markdown'))
      .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }));
  },

  async run(command, io) {
    const { format } = command.opts<{ format: keyof typeof FORMATS }>();
    io.stdout.write(FORMATS[format](buildReport(readIdentities(command.processedArgs[0]))));
    return ExitCode.DONE;
  },
};
