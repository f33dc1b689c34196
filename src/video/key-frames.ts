import type { EncodedPacket, InputVideoTrack } from 'mediabunny';
import type { Packets } from './field-pairs';
import { recoversAtOnce } from './h264';
import type { PacketFacts } from './packet-index';

// A recorder that flags wrongly does so throughout, and reading every key frame would slow the opening of all the others.
const SAMPLED = 8;

/**
 * Finds packets that are flagged as key frames, though decoding cannot begin at them: all of an MP4's if it has no table
 * of key frames, and the start of each wave in H.264 with intra refresh.
 */
export class FalseKeys {
  private readonly found: PacketFacts[] = [];
  private checked = 0;

  constructor(
    private readonly video: InputVideoTrack,
    private readonly packets: Packets,
  ) {}

  /** Of the flagged packet that follows `before`. */
  async check(facts: PacketFacts, before?: EncodedPacket): Promise<void> {
    if (this.checked++ >= SAMPLED && this.found.length === 0) return;
    const packet = await (before ? this.packets.getNextPacket(before) : this.packets.getFirstPacket());
    // The decoder will report any damage, when it gets there.
    if (packet && (await this.isFalse(packet).catch(() => false))) this.found.push(facts);
  }

  /** One alone is a damaged key frame, and stays one. */
  unflag(): void {
    if (this.found.length > 1) for (const facts of this.found) facts.isKey = false;
  }

  private async isFalse(packet: EncodedPacket): Promise<boolean> {
    const [type, config] = await Promise.all([this.video.determinePacketType(packet), this.video.getDecoderConfig()]);
    // Mediabunny takes no open group's first picture for a key frame in Chromium, which can begin at one.
    return type === 'delta' && config !== null && !recoversAtOnce(packet.data, config);
  }
}
