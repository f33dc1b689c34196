import { openAsBlob } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import {
  BlobSource,
  BufferTarget,
  type EncodedPacket,
  EncodedPacketSink,
  EncodedVideoPacketSource,
  Input,
  MP4,
  Mp4OutputFormat,
  Output,
} from 'mediabunny';
import seedrandom from 'seedrandom';
import { FIRST_SET, newDocument, withLane } from '../src/case/document';
import { steadyTable } from '../src/case/frame-table';
import { ABSENT, type Run } from '../src/case/lanes';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../src/case/presets';
import { Proposals } from '../src/case/proposals';
import { writeCaseFile } from '../src/formats/case-file';
import { fingerprint, sha256 } from '../src/video/fingerprint';

/** An H.264 clip's packets over and over, for `seconds`. */
export async function loopedVideo(clip: string, seconds: number): Promise<Blob> {
  const track = await new Input({
    source: new BlobSource(await openAsBlob(clip)),
    formats: [MP4],
  }).getPrimaryVideoTrack();
  const decoderConfig = await track?.getDecoderConfig();
  if (!track || !decoderConfig) throw new Error(`${clip} has no video.`);
  const packets: EncodedPacket[] = [];
  for await (const packet of new EncodedPacketSink(track).packets()) packets.push(packet);
  const [target, source] = [new BufferTarget(), new EncodedVideoPacketSource('avc')];
  const output = new Output({ format: new Mp4OutputFormat(), target });
  output.addVideoTrack(source, { frameRate: 25 });
  await output.start();
  for (let start = 0; start < seconds; start += packets.length / 25) {
    for (const packet of packets.slice(0, Math.round(25 * (seconds - start))))
      await source.add(packet.clone({ timestamp: start + packet.timestamp }), { decoderConfig });
  }
  await output.finalize();
  return new Blob([target.buffer as ArrayBuffer]);
}

/** Writes a video and its case file: all of it analysed, and three quarters of it holding `intervals` decided ones. */
export async function writeLongCase(hours: number, intervals: number): Promise<{ video: string; labels: string }> {
  const random = seedrandom('long case');
  const table = steadyTable(hours * 3600 * 25, 25);
  const each = Math.ceil(intervals / TOOLS.length);
  const period = Math.floor((0.75 * table.times.length) / each);
  const document = TOOLS.reduce((changed, tool) => {
    const runs = Array.from({ length: each }, (_, index): Run[] => {
      const [start, edge] = [index * period, index * period + 1 + Math.floor(random() * (period - 2))];
      return [
        { start, end: edge, value: tool, origin: 'set' },
        { start: edge, end: start + period, value: ABSENT, origin: 'accepted' },
      ];
    });
    return withLane(changed, FIRST_SET, tool, () => runs.flat());
  }, newDocument());

  const proposals = new Proposals(table, TOOLS);
  let scores = TOOLS.map(() => 0);
  for (const slot of proposals.grid.frames.keys()) {
    scores = scores.map((score) => (random() < 0.1 ? random() : score));
    proposals.add({ slot, scores, present: scores.map((score) => score > 0.5) });
  }

  // The picture's size has no bearing on the timeline.
  const video = await loopedVideo('e2e/fixtures/plain.mp4', table.duration);
  const recording = {
    fingerprint: await fingerprint([video]),
    kind: 'file',
    width: 128,
    height: 64,
    duration: table.duration,
  } as const;
  const model = await sha256(await openAsBlob('models/starter.safetensors'));
  const paths = { video: '.cache/long-case.mp4', labels: '.cache/long-case.trocar' };
  await writeFile(paths.video, new Uint8Array(await video.arrayBuffer()));
  await writeFile(
    paths.labels,
    writeCaseFile({ title: 'Long case', recording, table, document, analyses: [{ model, ...proposals.analysis }] }),
  );
  return paths;
}
