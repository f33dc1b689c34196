import {
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  StreamTarget,
  type StreamTargetChunk,
  VideoSample,
  VideoSampleSource,
} from 'mediabunny';
import { type OpenFile, writeAll } from './fragments';
import { bitrateOf, type Signal } from './signal';

/** Seconds. A fragment goes to the disk when the next key frame comes, so this is about what a crash loses. */
const KEY_INTERVAL = 1;

/** Encodes frames into a fragmented MP4, which is playable up to its last whole fragment. It holds one fragment. */
export class Recorder {
  bytes = 0;
  private fault: unknown;
  private readonly output: Output;

  private constructor(
    private readonly file: OpenFile,
    private readonly source: VideoSampleSource,
    private readonly rate: number,
  ) {
    const write = ({ data, position }: StreamTargetChunk): void => {
      try {
        if (this.fault) return;
        writeAll(file, data, position);
        this.bytes = position + data.length;
      } catch (error) {
        this.fault = error;
      }
    };
    this.output = new Output({
      format: new Mp4OutputFormat({ fastStart: 'fragmented', minimumFragmentDuration: KEY_INTERVAL / 2 }),
      target: new StreamTarget(new WritableStream({ write })),
    });
    this.output.addVideoTrack(source);
  }

  static async start(handle: FileSystemFileHandle, signal: Signal): Promise<Recorder> {
    const { width, height, rate } = signal;
    const bitrate = bitrateOf(signal);
    const codec = await getFirstEncodableVideoCodec(['avc', 'vp9'], { width, height, bitrate });
    if (!codec)
      throw new Error(`This browser cannot encode video of ${width}×${height}. Set the device to 1080p or less.`);
    const source = new VideoSampleSource({
      codec,
      bitrate,
      keyFrameInterval: KEY_INTERVAL,
      latencyMode: 'realtime',
      sizeChangeBehavior: 'contain',
    });
    const recorder = new Recorder(await handle.createSyncAccessHandle(), source, rate);
    await recorder.output.start();
    return recorder;
  }

  /** Settles when the encoder can take another. The caller closes `pixels`. */
  async add(pixels: VideoFrame, time: number): Promise<void> {
    if (this.fault) throw this.fault;
    const sample = new VideoSample(pixels.clone(), { timestamp: time, duration: 1 / this.rate });
    await this.source.add(sample).finally(() => sample.close());
  }

  async finish(): Promise<void> {
    await this.output.finalize().finally(() => this.file.close());
  }
}
