import { BlobSource, Input, MATROSKA, MP4, MPEG_TS, QTFF, WEBM } from 'mediabunny';
import { isCutOffMatroska, isCutOffMp4 } from './cut-off';
import { Astray, openDemuxed } from './demuxed';
import { unwrapped } from './dicom';
import { fallbackFormatOf, openByFallback } from './fallback/open';
import type { PacketIndex } from './packet-index';
import type { Opening, Recording } from './recording';
import { COPY_AGAIN, CUT_OFF, DAMAGED, obstacleIn, Refusal } from './refusal';
import { type IndexedTrack, TrackReader } from './track-reader';

export type VideoFile = Recording & { packets: PacketIndex };

const UNKNOWN =
  'is not a video that Trocar can read, or its start is damaged. Trocar reads MP4, MOV, MKV, WebM, TS, M2TS, MPG, AVI, WMV and DICOM video.';
const LONGEST_SIDE = 16_384;

/** Playlist formats are left out: they would fetch other addresses. */
export function inputOf(file: Blob): Input {
  return new Input({ source: new BlobSource(file), formats: [MP4, QTFF, MATROSKA, WEBM, MPEG_TS] });
}

async function openTrack(
  name: string,
  file: Blob,
  known: PacketIndex | undefined,
  opening: Opening,
): Promise<IndexedTrack> {
  if (file.size === 0) throw new Refusal(`is empty (0 bytes). ${COPY_AGAIN}`);
  const older = known?.places ? known.stream?.format : await fallbackFormatOf(file);
  if (older) return openByFallback(name, file, older, known, opening);

  const input = inputOf(file);
  const found = (await input.canRead()) ? await input.getFormat() : undefined;
  const format = found === MPEG_TS ? 'mpegts' : found === MP4 || found === QTFF ? 'mov' : 'matroska';
  try {
    if (!found) throw new Refusal(UNKNOWN);
    if (!known && format !== 'mpegts' && (await (format === 'mov' ? isCutOffMp4 : isCutOffMatroska)(file)))
      throw new Refusal(CUT_OFF);
    return await openDemuxed({ name, file, input, format }, known, opening);
  } catch (error) {
    input.dispose();
    // Mediabunny sees no MPEG-2 in a transport stream, and gives up at the first damage.
    const isAstray = error instanceof Astray || (format === 'mpegts' && !opening.signal?.aborted);
    if (isAstray) return openByFallback(name, file, format, undefined, opening);
    throw error;
  }
}

/** Reads the file's index now, unless it is `known`, and its pictures from disk as they are asked for. */
export async function openVideoFile(file: File, known: PacketIndex | undefined, opening: Opening): Promise<VideoFile> {
  try {
    const video = await unwrapped(file);
    const track = await openTrack(file.name, video, known, opening);
    const { index, width, height, codec, hasSound, close } = track;
    if (![width, height].every((side) => side >= 1 && side <= LONGEST_SIDE)) {
      close();
      throw new Refusal(DAMAGED);
    }
    return {
      table: index.table,
      packets: index,
      width,
      height,
      codec,
      // Sound is played straight from the file, which a DICOM wrapper rules out.
      soundStart: hasSound && video === file ? index.start : undefined,
      reader: (expected) => new TrackReader(track, index, expected),
      close,
    };
  } catch (cause) {
    throw new Error(`${file.name} ${obstacleIn(cause) ?? DAMAGED}`, { cause });
  }
}
