import { at } from '../../src/case/arrays';
import type { Scores } from '../../src/laptool/training/score';
import { clipsOf, dataFolder, stillsOf } from '../real-data';
import { figuresOf, printRows, printTable } from '../report';
import { trocar } from '../trocar';

const evaluate = (folder: string, model: string): Scores => at(trocar<Scores>('evaluate', folder, '--model', model), 0);

/** The rows of the paper's table that a model has, from `trocar evaluate`. */
export function rows(split: string, model: string): void {
  printRows(
    `${model}, on stills`,
    evaluate(dataFolder('stills', [...stillsOf(split, 'boxed'), ...stillsOf(split, 'whole')]), model),
  );
  if (clipsOf(split).length > 0)
    printRows(`${model}, on clips`, evaluate(dataFolder('clips', [], clipsOf(split)), model));
}

/** Quick training on the first half of the whole operation. The model is thrown away. */
export function adapting(split: string, model: string): void {
  const whole = stillsOf(split, 'whole');
  const trained = '.cache/data/adapted.safetensors';
  trocar('train', dataFolder('first', whole.slice(0, whole.length >> 1)), '--model', model, '--out', trained);
  const folders = {
    'Its second half': dataFolder('second', whole.slice(whole.length >> 1)),
    'The other operations': dataFolder('others', stillsOf(split, 'boxed')),
  };
  printTable(
    `Quick training on the first half of the whole ${split} operation, offline`,
    Object.entries(folders).flatMap(([name, folder]) =>
      Object.entries({ Before: model, After: trained }).map(([when, file]) => {
        const row = evaluate(folder, file).rows.at(-1) as Scores['rows'][number];
        return { 'Scored on': name, Model: when, Frames: row.frames, ...figuresOf(row) };
      }),
    ),
  );
}
