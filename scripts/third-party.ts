import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const packages = new Set<string>();

/** Notes which packages a bundle draws on. Vite's own licence file leaves out the workers' bundles. */
export const notePackages: Plugin = {
  name: 'note-packages',
  renderChunk(_, { moduleIds }): void {
    for (const id of moduleIds) {
      const [folder] = /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/.exec(id) ?? [];
      if (folder) packages.add(folder);
    }
  },
};

// Its package has no licence file, and says nothing of what it is built from.
const FFMPEG = `The fallback decoder: assets/ffmpeg-core-*.js and assets/ffmpeg-core-*.wasm, unchanged.
It is FFmpeg 5.1 (https://ffmpeg.org) with x264, x265 and other libraries, run as a program of its own.
Its source and build scripts: https://github.com/ffmpegwasm/ffmpeg.wasm
A build made with TROCAR_FALLBACK=none leaves it out.

${readFileSync('scripts/gpl-2.0.txt', 'utf8')}`;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(folder, file), 'utf8') : `https://spdx.org/licenses/${license}.html\n`;
  return `${name} ${version} (${license})\nSource: https://www.npmjs.com/package/${name}\n\n${name === '@ffmpeg/core' ? FFMPEG : text}`;
}

/** Writes their licences to third-party.txt, with the starter models' cards. */
export const writeNotices: Plugin = {
  name: 'write-notices',
  generateBundle(): void {
    const source = [
      ...['starter', 'phases'].map((name) => readFileSync(`models/${name}.md`, 'utf8')),
      ...[...packages].sort().map(noticeOf),
    ].join(`\n${'='.repeat(80)}\n`);
    this.emitFile({ type: 'asset', fileName: 'third-party.txt', source });
  },
};
