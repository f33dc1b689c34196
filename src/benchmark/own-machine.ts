/** What the Benchmark page measures, on whatever this machine computes with. */

import pMap from 'p-map';
import { at } from '../case/arrays';
import { steadyTable } from '../case/frame-table';
import { Grid } from '../case/grid';
import { median } from '../case/numbers';
import { type Engine, URGENCY } from '../laptool/engine';
import type { ModelFile } from '../laptool/model-file';
import { Sequence } from '../laptool/sequence';
import { createScene } from '../practice/scene';
import { PRACTICE_SEED } from '../practice/script';
import type { Compute } from '../tensor/compute';
import { tune } from '../tensor/webgpu/tuning';
import { type Picture, stillPicture } from '../video/picture';
import { independentReader, type Recording } from '../video/recording';
import { ourForward, picturesFor, stockForward } from './forward';
import { race, standings } from './race';
import { type Row, spread } from './table';

export interface Table {
  title: string;
  rows: Row[];
}

const LIVE = { width: 1920, height: 1080, rate: 60 };
const DISTINCT_PICTURES = 4;

function drawnPictures(): Picture[] {
  const [paint, canvas] = [createScene(PRACTICE_SEED), new OffscreenCanvas(LIVE.width, LIVE.height)];
  return Array.from({ length: DISTINCT_PICTURES }, (_, index) => {
    canvas.getContext('2d')?.drawImage(paint(200 + index), 0, 0, LIVE.width, LIVE.height);
    return stillPicture(canvas);
  });
}

async function live(engine: Engine, slow: boolean, progressed: (share: number) => void): Promise<Row> {
  const [table, pictures] = [steadyTable(slow ? 3 : LIVE.rate, LIVE.rate), drawnPictures()];
  const unread = (): never => {
    throw new Error('Every picture is given.');
  };
  const recording: Recording = {
    ...LIVE,
    table,
    codec: 'drawn',
    reader: () => independentReader(unread),
    close: () => {},
  };
  const play = async (): Promise<number[]> => {
    const sequence = new Sequence(recording, new Grid(table));
    const read = async (frame: number): Promise<number[]> => {
      const options = { picture: at(pictures, frame % pictures.length), withMaps: true };
      const { scores, maps } = await engine.run(URGENCY.onScreen, (network) => sequence.read(network, frame, options));
      maps?.close();
      return scores;
    };
    return (await pMap(table.times.keys(), read, { concurrency: engine.lanes }).finally(() => sequence.close())).flat();
  };
  await play();
  if (!slow) await tune();
  const { Trocar = [] } = await race(
    { Trocar: play },
    { rounds: slow ? 1 : 7, warmUps: 1, tolerance: 0, each: table.times.length, progressed },
  );
  for (const { pixels } of pictures) pixels.close();
  return { 'Milliseconds a frame': spread(Trocar, 1), 'Frames a second': (1000 / median(Trocar)).toFixed(0) };
}

export async function measure(
  engine: Engine,
  compute: Compute,
  model: ModelFile,
  progressed: (share: number) => void,
): Promise<Table[]> {
  const slow = compute.backend === 'webgpu' && compute.software;
  const pictures = picturesFor(model, 1);
  const [ours, stock] = [await ourForward(model, pictures, slow), stockForward(model, pictures)];
  const rules = { rounds: slow ? 1 : 9, warmUps: slow ? 1 : 2, tolerance: 1e-3, turnMs: 150 };
  const times = await race(
    { Trocar: ours.run, 'Stock tfjs': stock.run },
    { ...rules, progressed: (share) => progressed(share / 2) },
  );
  await engine.load(model);
  return [
    {
      title: `The network alone, ms a picture${compute.backend === 'wasm' ? ', on one core' : ''}`,
      rows: [standings(times)],
    },
    {
      title: 'From a 1080p frame to tools and all heat maps, without decoding',
      rows: [await live(engine, slow, (share) => progressed((1 + share) / 2))],
    },
  ];
}
