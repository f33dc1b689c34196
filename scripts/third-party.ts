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

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? readFileSync(join(folder, file), 'utf8') : `https://spdx.org/licenses/${license}.html\n`;
  return `${name} ${version} (${license})\nSource: https://www.npmjs.com/package/${name}\n\n${text}`;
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
