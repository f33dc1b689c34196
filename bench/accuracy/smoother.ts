import { openAsBlob } from 'node:fs';
import { join } from 'node:path';
import { at } from '../../src/case/arrays';
import { DATA_FOLDER } from '../../src/cli/places';
import { readModel } from '../../src/laptool/model-file';
import { scoresOf } from '../../src/laptool/training/score';
import { rowsIn } from '../real-data';
import { printRows } from '../report';

// A frame whose scores are all exactly 0 is a black one to us, but to this detector it is only one with no find.
const LEAST_SCORE = 1e-6;

/** A model's smoothers on a published detector's output. All five of its operations are test ones. */
export async function smoother(split: string, path: string): Promise<void> {
  if (split !== 'test') return;
  const model = await readModel(await openAsBlob(path === 'starter' ? 'models/starter.safetensors' : path));
  const sequences = [11, 12, 13, 14, 15].map((video, from) => {
    const [labels = [], said = []] = ['', '_pred'].map((suffix) =>
      rowsIn(join(DATA_FOLDER, `detector-output/tools/tool_video_${video}${suffix}.txt`)),
    );
    return said.map(({ frame, values }, second) => {
      const truth = at(labels, second).values.map(Boolean);
      const scores = values.map((score) => Math.max(LEAST_SCORE, score));
      return {
        from,
        frame,
        time: second,
        onSecond: true,
        truth,
        byPerson: truth,
        scores,
        present: scores.map((score) => score > 0.5),
      };
    });
  });
  const { rows } = await scoresOf(model, sequences, model.description.tools);
  printRows('A published detector', { rows: [{ ...at(rows, 0), name: 'As it is' }, ...rows.slice(-2)] });
}
