import wasm from '@ffmpeg/core/wasm?url';
import script from '@ffmpeg/core?url';
import { type Remote, wrap } from 'comlink';
import { Refusal } from '../refusal';
import type { Chunk, Command, FfmpegWorker } from './ffmpeg.worker';

const NEEDS = 'needs the fallback decoder, which';
const CONVERT = 'convert the file to H.264 in MP4.';
const NOT_LOADED = `${NEEDS} did not load. Reload the page, and open it again.`;

let compiled: Promise<WebAssembly.Module> | undefined;

/** Why the fallback decoder cannot run here, if it cannot. */
export function whyNoFallback(): string | undefined {
  if (!wasm) return `${NEEDS} this build of Trocar leaves out. Use a full build, or ${CONVERT}`;
  if (!('Suspending' in WebAssembly))
    return `${NEEDS} this browser cannot run. Use a current Chrome or Edge, or ${CONVERT}`;
  return undefined;
}

function compile(): Promise<WebAssembly.Module> {
  const reason = whyNoFallback();
  if (reason) throw new Refusal(reason);
  // Not compileStreaming, which refuses a host that does not know the type of a .wasm file.
  compiled ??= fetch(wasm).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  return compiled;
}

/** ffmpeg or ffprobe at work on a file. Each has a worker to itself, so stopping it gives all of its memory back. */
export class Process {
  private readonly started: Promise<void>;
  private readonly worker: Worker;
  private readonly remote: Remote<FfmpegWorker>;
  private interrupt = (_: Error): void => {};
  private failure: Error | undefined;

  constructor(command: Command) {
    const module = compile();
    this.worker = new Worker(new URL('./ffmpeg.worker.ts', import.meta.url), { type: 'module' });
    this.worker.addEventListener('error', (event) => {
      event.preventDefault();
      this.stop(new Refusal(NOT_LOADED));
    });
    this.remote = wrap(this.worker);
    this.started = module
      .then((ready) => this.remote.start(ready, script, command))
      .catch((cause: unknown) => {
        compiled = undefined;
        this.stop(new Refusal(NOT_LOADED, { cause }));
      });
  }

  /** Nothing, once the program has ended. One call at a time. */
  next(): Promise<Chunk | undefined> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.interrupt = reject;
      this.started.then(() => this.remote.next()).then(resolve, reject);
    });
  }

  stop(reason = new Error('It was stopped.')): void {
    this.worker.terminate();
    this.failure ??= reason;
    this.interrupt(this.failure);
  }
}
