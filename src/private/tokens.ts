import { StringConcat, Token, Tokenization } from 'aws-cdk-lib';

/** The markers that stand for deploy-time values inside a string. */
export function tokenMarkers(text: string): string[] {
  return Tokenization.reverseString(text).tokens.map((token) => Token.asString(token));
}

/** Replaces each deploy-time value inside a string. */
export function replaceTokens(text: string, replacement: (marker: string) => string): string {
  return Token.isUnresolved(text)
    ? Tokenization.reverseString(text).mapTokens({ mapToken: (token) => replacement(Token.asString(token)) }).join(new StringConcat())
    : text;
}
