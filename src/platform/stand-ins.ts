/**
 * Browsers withhold these from a page on plain http. Importing this puts stand-ins in their place, as far as Trocar uses
 * them, so that no other code need ask. Each thread imports it for itself.
 */
import { sha256 } from '@noble/hashes/sha2.js';
import { v4 } from 'uuid';

function supply(owner: object | undefined, name: string, value: unknown): void {
  if (owner && !(name in owner)) Object.defineProperty(owner, name, { value });
}

// Without options, v4 would call the very function that it stands in for.
supply(crypto, 'randomUUID', () => v4({}));
supply(crypto, 'subtle', { digest: async (_: 'SHA-256', bytes: ArrayBuffer) => sha256(new Uint8Array(bytes)).buffer });
// Every lock is granted. A case's revision still refuses the save of a tab that has missed one.
supply(globalThis.navigator, 'locks', {
  request: async (name: string, _: LockOptions, hold: (lock: Lock) => unknown) => hold({ name, mode: 'exclusive' }),
});
supply(globalThis.navigator, 'storage', {
  persist: async () => false,
  getDirectory: () => Promise.reject(new Error('That needs a secure page. Open Trocar over https, or at localhost.')),
});
