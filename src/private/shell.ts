import { escapeControls, hasControls } from './controls';

/** One word of a shell command, which the shell hands to the program exactly as it is here. */
export function shellWord(text: string): string {
  if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text)) {
    return text;
  }
  // Only `$'…'`, which bash and zsh read, can spell a control character without printing it.
  return hasControls(text) ? `$'${escapeControls(text.replace(/[\\']/g, '\\$&'))}'` : `'${text.replace(/'/g, '\'\\\'\'')}'`;
}

/** A command for the user to paste, with each word quoted if it needs to be. */
export function shellCommand(...words: readonly string[]): string {
  return words.map(shellWord).join(' ');
}
