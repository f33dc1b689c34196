import { EncodedPacketSink, type Input, type InputVideoTrack } from 'mediabunny';
import { at } from '../case/arrays';
import { browserDecoder, decodesOutOfOrder } from './decoder';
import { fallbackDecoder } from './fallback/decoder';
import { probe } from './fallback/probe';
import { whyNoFallback } from './fallback/process';
import { isBrokenMatroska } from './fallback/scan';
import { inFieldPairs, type Packets } from './field-pairs';
import { isBrokenTransport } from './framing';
import { startOf } from './group-start';
import { interlacingOf, isLoneField } from './h264';
import { unflagFalseKeys } from './key-frames';
import { gapsIn, withLostFrames } from './lost-frames';
import { indexPackets, type PacketFacts, type PacketIndex } from './packet-index';
import { orientationOf } from './picture';
import type { Opening } from './recording';
import { NO_FRAMES, NO_VIDEO, Refusal } from './refusal';
import type { Stream } from './source-index';
import { Tally } from './tally';
import type { Decoder, IndexedTrack } from './track-reader';

// More than reordering ever moves a packet.
const LONGEST_STEP_BACK = 2;

/** A file that Mediabunny reads. */
export interface Container {
  name: string;
  file: Blob;
  input: Input;
  format: 'mov' | 'matroska' | 'mpegts';
}

/** Mediabunny cannot find its way through this file, and the fallback decoder may. */
export class Astray extends Error {}

interface Decoding {
  packets: Packets;
  decoder: Decoder;
  stream?: Stream;
  reorders(): Promise<boolean>;
}

async function inBrowser(video: InputVideoTrack, stated: VideoDecoderConfig): Promise<Decoding> {
  const sink = new EncodedPacketSink(video);
  const interlacing = interlacingOf((await sink.getFirstKeyPacket())?.data ?? new Uint8Array(), stated);
  // Chromium's hardware decoders mishandle interlaced H.264: issues.chromium.org/issues/456919096.
  const config: VideoDecoderConfig = interlacing ? { ...stated, hardwareAcceleration: 'prefer-software' } : stated;
  const packets = interlacing ? await inFieldPairs(sink, (data) => isLoneField(data, config, interlacing)) : sink;
  return {
    packets,
    decoder: browserDecoder({ packets, config, isInterlaced: interlacing !== undefined }),
    reorders: () => decodesOutOfOrder(packets, config),
  };
}

async function byFallback(
  { file, format }: Container,
  video: InputVideoTrack,
  known: Stream | undefined,
  signal?: AbortSignal,
): Promise<Decoding> {
  if (format === 'mpegts')
    throw new Astray('The fallback decoder finds its way in a transport stream by its own list.');
  const packets = new EncodedPacketSink(video);
  const stream = known ?? (await probe(file, format, signal, (await packets.getFirstPacket())?.timestamp));
  return { packets, stream, decoder: fallbackDecoder(file, stream), reorders: async () => stream.reorders };
}

/** An MP4 with no table of key frames flags every frame, and H.264 and HEVC flag starts that are not closed. */
function falseKeyTest(
  video: InputVideoTrack,
  { packets, reorders }: Decoding,
  listed: readonly PacketFacts[],
): (key: PacketFacts) => Promise<boolean> {
  const timesRise = listed.every(({ timestamp }, packet) => timestamp >= (listed[packet - 1]?.timestamp ?? timestamp));
  let lacksOrder: Promise<boolean> | undefined;
  return async ({ timestamp }) => {
    const [packet, config] = await Promise.all([packets.getKeyPacket(timestamp), video.getDecoderConfig()]);
    if (!packet || !config) return false;
    const start = startOf(packet.data, config);
    // H.264 with no picture in it is damage.
    if (!start && config.codec.startsWith('avc')) return false;
    // In Chromium, Mediabunny takes no open start for a key frame, though decoding can begin at most of them.
    if (start !== 'open') return (await video.determinePacketType(packet)) === 'delta';
    // With no reordering data pictures are counted, and an open start leaves some out.
    lacksOrder ??= timesRise ? reorders() : Promise.resolve(false);
    return lacksOrder;
  };
}

async function list(
  { file, format }: Container,
  video: InputVideoTrack,
  decoding: Decoding,
  tally: Tally,
  opening: Opening,
): Promise<PacketIndex | undefined> {
  const { packets, reorders } = decoding;
  // Twice as fast as its iterator, which is built to read ahead.
  const how = { metadataOnly: true };
  let [bytes, latest] = [0, -Infinity];
  for (let packet = await packets.getFirstPacket(how); packet; packet = await packets.getNextPacket(packet, how)) {
    const { timestamp, duration, type, byteLength } = packet;
    const earliest = type === 'key' ? latest : latest - LONGEST_STEP_BACK;
    if (format === 'mpegts' && timestamp < earliest) throw new Astray('Its clock starts again.');
    latest = Math.max(latest, timestamp);
    bytes += byteLength;
    await tally.add({ timestamp, duration, isKey: type === 'key' }, bytes / file.size);
  }
  // After 10 MB of damage it stops looking for more, and takes that for the end.
  if (format === 'matroska' && ((await packets.getKeyPacket(Infinity))?.timestamp ?? latest) > latest)
    throw new Astray('There is more after its end.');
  await unflagFalseKeys(tally.packets, falseKeyTest(video, decoding, tally.packets), opening);
  // Only an edit list hides the frames before time zero.
  const index = indexPackets(tally.packets, format === 'mov' ? 0 : -Infinity);
  if (!index) return undefined;
  // When a file has lost its reordering data, its times before zero are the decoder's delay, and not a trim.
  if (format === 'mov' && !index.reordered && at(tally.packets, 0).timestamp < 0 && (await reorders()))
    return indexPackets(tally.packets, -Infinity);
  // An MP4's index lists damaged frames too. In the others they vanish.
  const gaps = format === 'mov' ? [] : gapsIn(index);
  if (gaps.length === 0) return index;
  const isBroken =
    format === 'mpegts'
      ? await isBrokenTransport(file, opening.signal)
      : !whyNoFallback() && (await isBrokenMatroska(file, opening));
  return isBroken ? withLostFrames(index, gaps) : index;
}

/** Frames are numbered the same whichever decoder this browser needs for them. */
export async function openDemuxed(
  container: Container,
  known: PacketIndex | undefined,
  opening: Opening,
): Promise<IndexedTrack> {
  const { name, input } = container;
  const video = await input.getPrimaryVideoTrack();
  if (!video) throw new Refusal(NO_VIDEO);
  const config = await video.getDecoderConfig();
  const decoding =
    config && (await video.canDecode())
      ? await inBrowser(video, config)
      : await byFallback(container, video, known?.stream, opening.signal);
  const track = {
    name,
    decoder: decoding.decoder,
    orientation: orientationOf(await video.getRotation(), await video.getFlip()),
    width: await video.getDisplayWidth(),
    height: await video.getDisplayHeight(),
  };
  const index = known ?? (await list(container, video, decoding, new Tally(track, opening), opening));
  if (!index) throw new Refusal(NO_FRAMES);
  const codec = decoding.stream?.codec ?? String(await video.getCodec());
  return {
    ...track,
    index: { ...index, stream: decoding.stream },
    codec: codec === 'avc' ? 'h264' : codec,
    hasSound: (await input.getPrimaryAudioTrack()) !== null,
    close: () => input.dispose(),
  };
}
