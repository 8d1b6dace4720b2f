import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import type { Collection } from '../../engine/collection.ts';
import type { Core } from '../core.ts';
import type { Sealed } from '../secrets/vault.ts';
import { fingerprintOf, pemOf } from './dossier-format.ts';

type StoredKey = { publicKey: string; privateKey: Sealed<string> };

const keysOf = ({ engine }: Core): Collection<StoredKey> => engine.catalog.collection('signing-keys');

/** The key with which every node signs dossiers. It is made on first use, and anew if the key to stored secrets is lost. */
export async function signingKey(core: Core): Promise<KeyObject> {
  const { engine, vault } = core;
  const usable = (): StoredKey | undefined =>
    [...keysOf(core).values()].find(({ privateKey }) => vault.canOpen(privateKey));
  if (!usable()) {
    const entry = { actor: { id: '@vault', admin: false }, action: 'signing-key.made', target: 'dossiers' };
    await engine.configure(entry, (work) => {
      if (usable()) return;
      const { publicKey, privateKey } = generateKeyPairSync('ed25519');
      const secret = String(privateKey.export({ type: 'pkcs8', format: 'pem' }));
      keysOf(core).set(work, fingerprintOf(publicKey), { publicKey: pemOf(publicKey), privateKey: vault.seal(secret) });
    });
  }
  return createPrivateKey(vault.open((usable() as StoredKey).privateKey));
}

/** As one PEM file: the key that signs now, and then those that signed earlier dossiers. */
export async function publicKeys(core: Core): Promise<string> {
  const current = pemOf(createPublicKey(await signingKey(core)));
  return [...new Set([current, ...[...keysOf(core).values()].map(({ publicKey }) => publicKey)])].join('');
}
