/** `npm run bench:bundle`: an archive for a bare Linux machine like this one, with this Node in it. */
import { execFileSync } from 'node:child_process';
import { copyFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { build } from 'vite';

const [FOLDER, ARCHIVE, MOST_BYTES] = ['.cache/trocar-bench', '.cache/trocar-bench.tar.xz', 55e6];
const ORT = 'node_modules/onnxruntime-web/dist/ort';

if (process.platform !== 'linux') throw new Error('The bundle holds this Node, so it must be made on Linux.');
await build({
  configFile: false,
  logLevel: 'error',
  publicDir: false,
  ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
  build: {
    outDir: FOLDER,
    ssr: 'bench/bundle/run.ts',
    target: 'es2023',
    rolldownOptions: { output: { entryFileNames: 'run.mjs', chunkFileNames: '[name]-[hash].mjs' } },
  },
});
const files = [
  process.execPath,
  `node_modules/webgpu/dist/linux-${process.arch}/dawn.node`,
  'models/starter.safetensors',
  ...['.webgpu.min.mjs', '-wasm-simd-threaded.asyncify.mjs', '-wasm-simd-threaded.asyncify.wasm'].map(
    (end) => ORT + end,
  ),
];
for (const file of files) await copyFile(file, join(FOLDER, basename(file)));
const script = `#!/bin/sh\ncd "$(dirname "$0")" && exec ./${basename(process.execPath)} run.mjs "$@"\n`;
await writeFile(join(FOLDER, 'run'), script, { mode: 0o755 });
execFileSync('tar', [
  '--create',
  '--use-compress-program=xz --x86 --lzma2=preset=6 --threads=0',
  '--file',
  ARCHIVE,
  '--directory',
  '.cache',
  basename(FOLDER),
]);
const { size } = await stat(ARCHIVE);
if (size > MOST_BYTES) throw new Error(`${ARCHIVE} has ${size} bytes, which is over ${MOST_BYTES}.`);
console.log(`${ARCHIVE}, ${(size / 1e6).toFixed(1)} MB. Unpack it there, and run trocar-bench/run.`);
