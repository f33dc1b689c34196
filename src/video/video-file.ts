import {
  BlobSource,
  EncodedPacketSink,
  Input,
  type InputVideoTrack,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  WEBM,
} from 'mediabunny';
import { at } from '../case/arrays';
import { MAX_FRAMES } from '../case/frame-table';
import { isCutOffMatroska, isCutOffMp4 } from './cut-off';
import { decodesOutOfOrder, TrackReader } from './decoder';
import { indexPackets, type PacketFacts, type PacketIndex } from './packet-index';
import { orientationOf } from './picture';
import type { Opening, Recording } from './recording';

export type VideoFile = Recording & { packets: PacketIndex };

const CUT_OFF = 'is cut off: the recording or the copy did not finish. Copy it again from the recorder.';

/** A reason that completes a sentence about the file. */
class Refusal extends Error {}

async function packetFacts(packets: EncodedPacketSink): Promise<PacketFacts[]> {
  const facts: PacketFacts[] = [];
  // Twice as fast as its iterator, which is built to read ahead.
  const how = { metadataOnly: true };
  for (let packet = await packets.getFirstPacket(how); packet; packet = await packets.getNextPacket(packet, how)) {
    const { timestamp, duration, type } = packet;
    if (facts.push({ timestamp, duration, isKey: type === 'key' }) > MAX_FRAMES) {
      throw new Refusal(`has more than ${MAX_FRAMES.toLocaleString('en')} frames. Split it first.`);
    }
  }
  return facts;
}

async function videoTrack(file: File, input: Input): Promise<InputVideoTrack> {
  if (file.size === 0) throw new Refusal('is empty (0 bytes). Copy it again from the recorder.');
  if (!(await input.canRead()))
    throw new Refusal('is not a video that Trocar can read. It reads MP4, MOV, MKV, WebM and MPEG-TS.');
  const format = await input.getFormat();
  const isCutOff = format === MP4 || format === QTFF ? isCutOffMp4 : isCutOffMatroska;
  if (format !== MPEG_TS && (await isCutOff(file))) throw new Refusal(CUT_OFF);
  const track = await input.getPrimaryVideoTrack();
  if (!track) throw new Refusal('has no video in it.');
  return track;
}

async function scan(packets: EncodedPacketSink, config: VideoDecoderConfig): Promise<PacketIndex | undefined> {
  const facts = await packetFacts(packets);
  const index = indexPackets(facts);
  // When a file has lost its reordering data, its times before zero are the decoder's delay, and not a trim.
  if (index && !index.reordered && at(facts, 0).timestamp < 0 && (await decodesOutOfOrder(packets, config))) {
    return indexPackets(facts, -Infinity);
  }
  return index;
}

async function describe(file: File, input: Input, known?: PacketIndex): Promise<VideoFile> {
  const track = await videoTrack(file, input);
  const codec = await track.getCodec();
  const config = await track.getDecoderConfig();
  if (!codec || !config || !(await track.canDecode())) {
    const name = codec?.toUpperCase() ?? `"${await track.getInternalCodecId()}"`;
    throw new Refusal(`is ${name} video, which this browser cannot decode. Convert it to H.264.`);
  }
  const packets = new EncodedPacketSink(track);
  const index = known ?? (await scan(packets, config));
  if (!index) throw new Refusal('has no complete frame in it: it is cut off or damaged.');
  const orientation = orientationOf(await track.getRotation(), await track.getFlip());
  return {
    table: index.table,
    packets: index,
    width: await track.getDisplayWidth(),
    height: await track.getDisplayHeight(),
    codec: codec === 'avc' ? 'h264' : codec,
    soundStart: (await input.getPrimaryAudioTrack()) ? index.start : undefined,
    reader: (expected) => new TrackReader({ packets, index, config, orientation, expected }),
    close: () => input.dispose(),
  };
}

/** Reads the file's index now, unless it is `known`, and its pictures from disk as they are asked for. */
export async function openVideoFile(file: File, known: PacketIndex | undefined, _: Opening): Promise<VideoFile> {
  // Playlist formats are left out: they would fetch other addresses.
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, MATROSKA, WEBM, MPEG_TS] });
  try {
    return await describe(file, input, known);
  } catch (cause) {
    input.dispose();
    throw new Error(
      `${file.name} ${cause instanceof Refusal ? cause.message : 'cannot be read: it is cut off or damaged.'}`,
      { cause },
    );
  }
}
