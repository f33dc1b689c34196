/** One run of ffmpeg or ffprobe. It reads its file from disk a block at a time, and waits while its output is not taken. */
import type { FFmpegCoreModule, FFmpegCoreModuleFactory } from '@ffmpeg/types';
import { expose, transfer } from 'comlink';

export interface Command {
  program: 'ffmpeg' | 'ffprobe';
  /** The file is at `/input/video`. */
  args: string[];
  file: Blob;
  chunkBytes: number;
}

/** A piece of standard output, and the lines logged since the piece before. Only the last is short. */
export interface Chunk {
  bytes: Uint8Array<ArrayBuffer>;
  log: string[];
}

type Transfer = (stream: unknown, heap: Int8Array, offset: number, length: number, position: number) => number;
type Call = (...args: number[]) => number;

/** What the published types leave out. */
type Core = FFmpegCoreModule & {
  FS: {
    streams: [unknown, { stream_ops: { write: Transfer } }];
    filesystems: { WORKERFS: { stream_ops: { read: Transfer } } };
  };
  stringsToPtr(strings: string[]): number;
  asm: Record<string, Call>;
};

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };
const { Suspending, promising } = WebAssembly as unknown as {
  Suspending: new (call: (...args: number[]) => Promise<number>) => Call;
  promising(call: Call): (...args: number[]) => Promise<number>;
};

// The build's own short names, which is why package.json pins its version.
const EXPORTS = { ffmpeg: 'ya', ffprobe: 'za' };
// WORKERFS would ask the browser for every 32 KB, and each asking costs as much as a block of this size.
const BLOCK_BYTES = 1 << 20;
const CHUNKS_AHEAD = 2;

const { readable, writable } = new TransformStream<Chunk, Chunk>({}, { highWaterMark: CHUNKS_AHEAD });
const [reader, writer] = [readable.getReader(), writable.getWriter()];
const log: string[] = [];

function mount({ FS }: Core, file: Blob): void {
  let block = { start: 0, bytes: new Int8Array() };
  FS.filesystems.WORKERFS.stream_ops.read = (_, heap, offset, length, position) => {
    if (position < block.start || position >= block.start + block.bytes.length) {
      const bytes = new FileReaderSync().readAsArrayBuffer(file.slice(position, position + BLOCK_BYTES));
      block = { start: position, bytes: new Int8Array(bytes) };
    }
    const part = block.bytes.subarray(position - block.start, position - block.start + length);
    heap.set(part, offset);
    return part.length;
  };
  FS.mkdir('/input');
  FS.mount(FS.filesystems.WORKERFS, { blobs: [{ name: 'video', data: file }] }, '/input');
}

/** Cuts standard output into chunks. Returns how to send the last. */
function capture({ FS }: Core, chunkBytes: number): () => void {
  let bytes = new Uint8Array(chunkBytes);
  let filled = 0;
  const send = (): void => {
    writer.write({ bytes: bytes.subarray(0, filled), log: log.splice(0) }).catch(() => {});
    bytes = new Uint8Array(chunkBytes);
    filled = 0;
  };
  const write: Transfer = (_, heap, offset, length) => {
    for (let done = 0; done < length; ) {
      const count = Math.min(length - done, chunkBytes - filled);
      bytes.set(new Uint8Array(heap.buffer, offset + done, count), filled);
      done += count;
      filled += count;
      if (filled === chunkBytes) send();
    }
    return length;
  };
  FS.streams[1].stream_ops = { ...FS.streams[1].stream_ops, write };
  return send;
}

async function load(module: WebAssembly.Module, script: string): Promise<Core> {
  const create: FFmpegCoreModuleFactory = (await import(/* @vite-ignore */ script)).default;
  const instantiateWasm = (imports: { a: Record<string, Call> }, done: (instance: unknown) => void): void => {
    for (const [name, call] of Object.entries(imports.a)) {
      if (call.name !== '_fd_write') continue;
      // This is what lets a program that never yields wait for its reader, with no shared memory.
      imports.a[name] = new Suspending(async (...args) => {
        const status = call(...args);
        await writer.ready;
        return status;
      });
    }
    done(new WebAssembly.Instance(module, imports));
  };
  return create({ instantiateWasm } as object) as Promise<Core>;
}

const api = {
  async start(module: WebAssembly.Module, script: string, { program, args, file, chunkBytes }: Command): Promise<void> {
    const core = await load(module, script);
    core.setLogger(({ message }) => log.push(message));
    mount(core, file);
    const finish = capture(core, chunkBytes);
    promising(core.asm[EXPORTS[program]] as Call)(args.length + 1, core.stringsToPtr([program, ...args]))
      // Its every exit is by abort(), and damage may also crash it. Either way, the output says how far it got.
      .catch((error: unknown) => {
        if (error instanceof DOMException) throw error;
      })
      .then(finish)
      .then(
        () => writer.close(),
        (error: unknown) => writer.abort(error),
      );
  },

  async next(): Promise<Chunk | undefined> {
    const { value } = await reader.read();
    return value && transfer(value, [value.bytes.buffer]);
  },
};

export type FfmpegWorker = typeof api;

expose(api);
