/** The real operations that ProtoFlow learns from and is scored on. */
import { existsSync, openAsBlob, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { operationOf } from '../../src/case/scenes';
import { DATA_FOLDER } from '../../src/cli/places';
import { caseFromFiles } from '../../src/formats/convert';
import { readLabelFile } from '../../src/formats/read';
import type { Lesson } from '../../src/protoflow/training/material';

export type SplitName = 'train' | 'val' | 'test';
export type GraphKind = 'triplets' | 'tools';

export async function lessonIn(paths: string[], credit: string): Promise<Lesson> {
  const files = await Promise.all(
    paths.map(async (path) => readLabelFile(await openAsBlob(join(DATA_FOLDER, path)), path)),
  );
  return { ...operationOf(caseFromFiles(files, {}).sheet), credit };
}

export function operationsOf(kind: GraphKind, split: SplitName): Promise<Lesson[]> {
  const numbers: number[] = JSON.parse(readFileSync(join(DATA_FOLDER, 'splits.json'), 'utf8')).timelines[split];
  return Promise.all(
    numbers.flatMap((number) => {
      const name = `${number}`.padStart(2, '0');
      const paths =
        kind === 'tools'
          ? ['tool', 'phase'].map((part) => `cholec80/video${name}-${part}.txt`)
          : [`cholect50/per-second/VID${name}.csv`];
      return paths.every((path) => existsSync(join(DATA_FOLDER, path)))
        ? lessonIn(paths, `${kind === 'tools' ? 'Cholec80' : 'CholecT50'} video ${number}`)
        : [];
    }),
  );
}
