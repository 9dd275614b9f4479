/** A file or stream that cannot be used. The message is one line, and starts with the file and, if known, the line. */
export class InputError extends Error {
  /**
   * @param source the file's path, or a name such as `standard input`
   * @param problem what is wrong and how to fix it, in sentences
   * @param line counted from 1
   */
  constructor(source: string, problem: string, line?: number) {
    super(`${source}${line === undefined ? '' : `:${line}`}: ${problem}`);
    this.name = 'InputError';
  }
}
