import { at } from '../../case/arrays';
import type { PacketFacts } from '../packet-index';
import type { Stream } from '../source-index';
import { type Entry, isStreamed } from './probe';

// As in ffmpeg, a longer leap is the recorder's clock being set, and not time passing.
const LONGEST_LEAP = 10;
// An MPEG-4 packet this short is a header that says there is no picture.
const EMPTY_BYTES = 8;

/** Turns what ffprobe says of each packet into a packet a frame, on a clock that only runs forwards. */
export class PacketList {
  /** The last three that were stated. */
  private places = [0, 0, 0];
  private keyPlace = -1;
  private key: { timestamp: number; from: number } | undefined;
  private reference: PacketFacts | undefined;
  private shift = 0;
  private firstTime: number | undefined;
  private last = { time: 0, step: 0 };
  private firstField: PacketFacts | undefined;
  private readonly stated: number[] = [];
  private readonly guessed: { packet: PacketFacts; earliest: number }[] = [];

  constructor(private readonly stream: Stream) {}

  /** How far into the file it has got. */
  get place(): number {
    return at(this.places, 2);
  }

  add({ pts, dts, duration, size, pos, flags }: Entry): PacketFacts | undefined {
    const place = pos === 'N/A' ? undefined : Number(pos);
    if (!flags || this.completesFrame(flags.startsWith('K'), place)) return undefined;
    const { codec, tick, reorders, inFields } = this.stream;
    const isEmpty = codec === 'mpeg4' && Number(size) <= EMPTY_BYTES;
    if (isEmpty && !reorders) return undefined;
    const time = dts === 'N/A' ? this.last.time + this.last.step : this.onClock(Number(dts) * tick, place);
    const step = Number(duration) * tick * (inFields ? 2 : 1) || this.last.step;
    this.last = { time, step };
    if (place !== undefined && place !== this.place) this.places = [...this.places.slice(1), place];
    const timestamp = pts === 'N/A' ? time + (reorders ? step : 0) : Number(pts) * tick + this.shift;
    if (isEmpty && this.reference) {
      // Xvid and DivX pack a B-frame in with its reference, and an empty packet, timed as a reference, holds its turn.
      this.reference.timestamp = timestamp;
      return { timestamp: time, duration: step, isKey: false, place };
    }
    // A run knows where it is by a packet's place. If a key frame has none, the next frame that has one stands in.
    const from = at(this.places, 0);
    if (flags.startsWith('K')) this.key = place === this.keyPlace ? undefined : { timestamp, from };
    const key = place !== undefined && this.key && timestamp >= this.key.timestamp ? this.key : undefined;
    if (key) [this.key, this.keyPlace] = [undefined, place as number];
    const packet = { timestamp, duration: step, isKey: key !== undefined, place, from: key?.from };
    if (inFields) this.firstField = packet;
    if (pts !== dts) this.reference = packet;
    if (pts === 'N/A') this.guessed.push({ packet, earliest: time });
    else this.stated.push(timestamp);
    return packet;
  }

  /** Gives the packets that state no time those times that the others leave free. */
  settleGuesses(): void {
    const [start, { step }] = [this.stated[0], this.last];
    if (start === undefined || step === 0) return;
    const slotOf = (time: number): number => Math.round((time - start) / step);
    const taken = new Set(this.stated.map(slotOf));
    let slot = 0;
    for (const { packet, earliest } of this.guessed) {
      slot = Math.max(slot, slotOf(earliest));
      while (taken.has(slot)) slot++;
      packet.timestamp = start + step * slot++;
      // Which of the free times is its own is not known, so its picture is counted to.
      if (!packet.isKey) packet.place = undefined;
    }
  }

  /** Whether a packet is a second field. Its place is then the one that the frame is known by. */
  private completesFrame(isKey: boolean, place?: number): boolean {
    const first = this.firstField;
    this.firstField = undefined;
    if (!first || (isKey && !first.isKey)) return false;
    first.place = place ?? first.place;
    return true;
  }

  private onClock(stated: number, place = this.place): number {
    const { time, step } = this.last;
    const leap = this.firstTime === undefined ? 0 : stated + this.shift - time;
    this.firstTime ??= stated;
    // A long stretch of damage leaps too, but then about as many bytes lie between as it would have had.
    const isDamage = place - this.place > (leap * this.place) / (time - this.firstTime) / 4;
    if (isStreamed(this.stream) && (leap < -step || (leap > LONGEST_LEAP && !isDamage))) this.shift += step - leap;
    return stated + this.shift;
  }
}
