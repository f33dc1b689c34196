import type { PacketFacts } from './packet-index';
import type { Opening } from './recording';

// A recorder that flags wrongly does so throughout, and reading every key frame would slow the opening of all the others.
const SAMPLED = 8;
const KEYS_A_REPORT = 200;

/** Takes the flag from key frames at which decoding would fail, or give other pictures than decoding from the start. */
export async function unflagFalseKeys(
  packets: readonly PacketFacts[],
  isFalse: (key: PacketFacts) => Promise<boolean>,
  { signal, progressed }: Opening,
): Promise<void> {
  // The first stays, since frames are counted from it.
  const keys = packets.filter(({ isKey }) => isKey).slice(1);
  const found: PacketFacts[] = [];
  for (const [done, key] of keys.entries()) {
    if (done >= SAMPLED && found.length === 0) return;
    signal?.throwIfAborted();
    if (done % KEYS_A_REPORT === KEYS_A_REPORT - 1) progressed?.(done / keys.length);
    // The decoder will report any damage, when it gets there.
    if (await isFalse(key).catch(() => false)) found.push(key);
  }
  // One alone is a damaged key frame.
  if (found.length > 1) for (const key of found) key.isKey = false;
}
