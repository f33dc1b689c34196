import {
  AudioSampleSink,
  AudioSampleSource,
  BlobSource,
  getFirstEncodableAudioCodec,
  Input,
  MATROSKA,
  MP4,
  MPEG_TS,
  type Output,
  QTFF,
  Quality,
  WEBM,
} from 'mediabunny';

export interface SoundCopy {
  /** Copies up to this many seconds into the clip. */
  copyUntil(seconds: number): Promise<void>;
  close(): void;
}

// What every AAC and Opus encoder takes.
const PLAIN = { sampleRate: 48_000, numberOfChannels: 2 };

/** Adds the sound between two times on a file's own clock. It is encoded anew, so none of the file's bytes go with it. */
export async function addSound(output: Output, file: File, from: number, to: number): Promise<SoundCopy> {
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, MATROSKA, WEBM, MPEG_TS] });
  const track = await input.getPrimaryAudioTrack();
  const codec = await getFirstEncodableAudioCodec(['aac', 'opus'], PLAIN);
  if (!codec || !(await track?.canDecode()) || !track) {
    input.dispose();
    throw new Error("This browser cannot convert the recording's sound. Export the clip without it.");
  }
  const source = new AudioSampleSource({ codec, quality: new Quality('high'), transform: PLAIN });
  output.addAudioTrack(source);
  const samples = new AudioSampleSink(track).samples(from, to);
  let copied = 0;
  return {
    async copyUntil(seconds) {
      while (copied < seconds) {
        const { value: sample } = await samples.next();
        if (!sample) return;
        const { timestamp, duration, sampleRate, numberOfFrames } = sample;
        const edge = (time: number): number =>
          Math.max(0, Math.min(numberOfFrames, Math.round((time - timestamp) * sampleRate)));
        if (edge(from) < edge(to)) {
          const inside = sample.trim(edge(from), edge(to));
          inside.setTimestamp(Math.max(0, timestamp - from));
          await source.add(inside).finally(() => inside.close());
        }
        sample.close();
        copied = timestamp + duration - from;
      }
    },
    close() {
      void samples.return();
      input.dispose();
    },
  };
}
