/** Seeded harm to a file's bytes. */
import seedrandom from 'seedrandom';

type Harm = (bytes: Uint8Array, place: number, below: (limit: number) => number) => Uint8Array[];

const isDigit = (byte: number): boolean => byte >= 48 && byte <= 57;

const HARMS: Record<string, Harm> = {
  'cut off': (bytes, place) => [bytes.subarray(0, place)],
  'a bit flipped': (bytes, place, below) => [bytes.with(place, (bytes[place] ?? 0) ^ (1 << below(7)))],
  'a stretch zeroed': (bytes, place, below) => [bytes.slice().fill(0, place, place + 1 + below(512))],
  'a stretch lost': (bytes, place, below) => [bytes.subarray(0, place), bytes.subarray(place + 1 + below(40))],
  'a stretch repeated': (bytes, place, below) => [bytes.subarray(0, place + 1 + below(40)), bytes.subarray(place)],
  // This one leaves a text well formed, and so reaches past the parser.
  'a number swollen': (bytes, place, below) => {
    const digit = place + Math.max(0, bytes.subarray(place).findIndex(isDigit));
    return [bytes.subarray(0, digit), new TextEncoder().encode('9'.repeat(1 + below(12))), bytes.subarray(digit)];
  },
};

/** `count` harmed copies, each kind in turn. Half are harmed in the first `head` bytes, where the structure is. */
export function* damagedCopies(
  bytes: Uint8Array,
  count: number,
  seed: string,
  head = bytes.length,
): Generator<{ harm: string; bytes: Buffer }> {
  const random = seedrandom(seed);
  const below = (limit: number): number => Math.floor(random() * limit);
  const harms = Object.entries(HARMS);
  for (let copy = 0; copy < count; copy++) {
    const [name, harm] = harms[copy % harms.length] as [string, Harm];
    const place = below(random() < 0.5 ? head : bytes.length);
    // A Buffer's own slice() would share its memory.
    yield { harm: `${name} at ${place}`, bytes: Buffer.concat(harm(new Uint8Array(bytes), place, below)) };
  }
}
