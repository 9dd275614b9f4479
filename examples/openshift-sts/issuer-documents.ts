// Writes an issuer's two public documents: npx ts-node issuer-documents.ts ISSUER_URL SIGNING_KEY_FILE FOLDER
import { createHash, createPublicKey } from 'node:crypto';
import * as fs from 'node:fs';
import * as path from 'node:path';

const [issuer, keyFile, folder] = process.argv.slice(2);
if (!folder || !/^https:\/\/.*[^/]$/.test(issuer)) {
  console.error('Give the issuer\'s URL with no final slash, the signing key\'s file and a folder.');
  process.exit(2);
}

const publicKey = createPublicKey(fs.readFileSync(keyFile));
// The API server names the key in each token by this digest.
const kid = createHash('sha256').update(publicKey.export({ type: 'spki', format: 'der' })).digest('base64url');

write('keys.json', { keys: [{ ...publicKey.export({ format: 'jwk' }), kid, use: 'sig', alg: 'RS256' }] });
write('.well-known/openid-configuration', {
  issuer,
  jwks_uri: `${issuer}/keys.json`,
  response_types_supported: ['id_token'],
  subject_types_supported: ['public'],
  id_token_signing_alg_values_supported: ['RS256'],
  claims_supported: ['aud', 'exp', 'iat', 'iss', 'sub'],
});

function write(name: string, document: object): void {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(document, undefined, 2));
}
