import { generateKeyPair, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import forge from 'node-forge';
import { ADMIN_USER } from '../../../engines/egeria/index.ts';
import { mapValues } from '../../../engines/json/paths.ts';

const ALIAS = 'platform';
const DAY_MS = 86_400_000;
/** Nothing renews the certificate, because a new one would lock out every client that trusts the old. */
const LIFETIME_MS = 3650 * DAY_MS;
const DNS_NAME = 2;
const IP_ADDRESS = 7;

/** Makes the data of a platform's generated Secret: an admin's password, and a self-signed key for `hosts`. */
export async function generateCredentials(hosts: string[], now: Date): Promise<Record<string, string>> {
  const pair = await promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  const key = forge.pki.privateKeyFromPem(pair.privateKey);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.publicKeyFromPem(pair.publicKey);
  // The first byte keeps the number positive.
  certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
  certificate.validity.notBefore = new Date(now.getTime() - DAY_MS);
  certificate.validity.notAfter = new Date(now.getTime() + LIFETIME_MS);
  const subject = [{ name: 'commonName', value: hosts[0] }];
  certificate.setSubject(subject);
  certificate.setIssuer(subject);
  // The servers of one platform call one another on loopback.
  const names = [...hosts, 'localhost'].map((value) => ({ type: DNS_NAME, value }));
  certificate.setExtensions([
    { name: 'subjectAltName', altNames: [...names, { type: IP_ADDRESS, ip: '127.0.0.1' }] },
    { name: 'extKeyUsage', serverAuth: true },
  ]);
  certificate.sign(key, forge.md.sha256.create());

  const storePassword = password();
  // Every Java reads this cipher. It protects nothing here, since the password is stored beside the key.
  const store = forge.pkcs12.toPkcs12Asn1(key, certificate, storePassword, { algorithm: '3des', friendlyName: ALIAS });
  const files = {
    username: ADMIN_USER,
    password: password(),
    'ca.crt': forge.pki.certificateToPem(certificate),
    'keystore.p12': forge.asn1.toDer(store).getBytes(),
    'keystore-password': storePassword,
    'key-alias': ALIAS,
  };
  return mapValues(files, (bytes) => btoa(bytes));
}

function password(): string {
  return randomBytes(20).toString('hex');
}
