import { isCutOffAsf, isCutOffAvi } from '../cut-off';
import type { PacketIndex } from '../packet-index';
import { UPRIGHT } from '../picture';
import type { Opening } from '../recording';
import { CUT_OFF, NO_FRAMES, Refusal } from '../refusal';
import type { Stream } from '../source-index';
import { Tally } from '../tally';
import type { IndexedTrack } from '../track-reader';
import { fallbackDecoder } from './decoder';
import { probe } from './probe';
import { scan } from './scan';

const SIGNATURES = {
  avi: /^52494646.{8}41564920/,
  asf: /^3026b2758e66cf11/,
  mpeg: /^(00)*000001ba/,
  mpegvideo: /^(00)*000001b3/,
};

/** The container, if it is one that only the fallback decoder reads. */
export async function fallbackFormatOf(file: Blob): Promise<Stream['format'] | undefined> {
  const start = new Uint8Array(await file.slice(0, 64).arrayBuffer());
  const digits = Array.from(start, (byte) => byte.toString(16).padStart(2, '0')).join('');
  // The length of an MP4's first box could read as a start code.
  if (/^.{8}66747970/.test(digits)) return undefined;
  return (Object.keys(SIGNATURES) as (keyof typeof SIGNATURES)[]).find((format) => SIGNATURES[format].test(digits));
}

/** A file that ffmpeg both lists and decodes. */
export async function openByFallback(
  name: string,
  file: Blob,
  format: Stream['format'],
  known: PacketIndex | undefined,
  opening: Opening,
): Promise<IndexedTrack> {
  if ((format === 'avi' && (await isCutOffAvi(file))) || (format === 'asf' && (await isCutOffAsf(file))))
    throw new Refusal(CUT_OFF);
  const stream = known?.stream ?? (await probe(file, format, opening.signal));
  const track = {
    name,
    decoder: fallbackDecoder(file, stream),
    orientation: UPRIGHT,
    // As in the browser, a side is stretched and never squeezed.
    width: Math.round(stream.width * Math.max(1, stream.pixelShape)),
    height: Math.round(stream.height * Math.max(1, 1 / stream.pixelShape)),
  };
  const index = known ?? (await scan(file, stream, new Tally(track, opening), opening));
  if (!index) throw new Refusal(NO_FRAMES);
  return { ...track, index: { ...index, stream }, codec: stream.codec, close: () => {} };
}
