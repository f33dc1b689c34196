import * as tf from '@tensorflow/tfjs';
import { withSampler } from '../../src/tensor/pictures';
import { openRecording } from '../../src/video/open';
import { drawPicture, stillPicture } from '../../src/video/picture';

const numberIn = (isBright) =>
  [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, cell) => sum + (Number(isBright(cell)) << cell), 0);

async function sampledAt(picture, size) {
  const input = { size, mean: [0, 0, 0], deviation: [1, 1, 1] };
  return (await withSampler(picture, (sample) => sample(tf.tensor1d([0, 0, 1, 1]), input))).array();
}

/** The number that each of these frames spells, as drawn and as the network is fed it, and the colour below it. */
export async function spelled(files, frames, expectsEvery = 1) {
  const recording = await openRecording({ kind: 'videos', files });
  const reader = recording.reader((frame) => frame % expectsEvery === 0);
  const pen = new OffscreenCanvas(8, 8).getContext('2d', { willReadFrequently: true });
  const { width, height, table } = recording;
  const result = { width, height, count: table.times.length, drawn: [], sampled: [], colour: [] };
  for (const frame of frames) {
    const picture = await reader.read(frame);
    drawPicture(pen, picture);
    const drawn = pen.getImageData(0, 1, 8, 1).data;
    const sampled = await sampledAt(picture, 8);
    picture.pixels.close();
    result.drawn.push(numberIn((cell) => drawn[4 * cell + 1] > 128));
    result.sampled.push(numberIn((cell) => sampled[1][cell][1] > 0.5));
    result.colour = sampled[6][3].map((level) => 255 * level);
  }
  reader.close();
  return result;
}

/** The number that each frame spells in bars across its top, or else "damaged". With no `frames`, all of them in order. */
export async function bars(files, frames, layout = { count: 8 }) {
  const recording = await openRecording({ kind: files[0].name.endsWith('.png') ? 'images' : 'videos', files, rate: 1 });
  const { width, height, table, codec } = recording;
  const reader = recording.reader();
  const pen = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  const numbers = [];
  try {
    for (const frame of frames ?? table.times.keys()) {
      const picture = await reader.read(frame);
      drawPicture(pen, picture);
      picture.pixels.close();
      const number = barsOn(pen, layout);
      // Nothing of the picture before may show through.
      numbers.push(picture.damage && number === 0 ? 'damaged' : number);
    }
  } finally {
    reader.close();
    recording.close();
  }
  return { width, height, codec, count: table.times.length, numbers };
}

/** "combed" if two lines of the picture spell different numbers. */
function barsOn(pen, { count, way }) {
  const { width, height } = pen.canvas;
  const [upper, lower] = [0, 1].map((line) => {
    const isBright = (bar) => {
      const along = way ? 1 - (bar + 0.5) / count : (bar + 0.5) / count;
      const [x, y] = way === 'up' ? [(width >> 2) + line, along * height] : [along * width, (height >> 2) + line];
      return pen.getImageData(x, y, 1, 1).data[1] > 128;
    };
    return [...Array(count).keys()].reduce((sum, bar) => sum + (Number(isBright(bar)) << bar), 0);
  });
  return upper === lower ? upper : 'combed';
}

/** How bright the network finds each half of a picture that is black on the left and white on the right. */
export async function halves(width, height) {
  const pen = new OffscreenCanvas(width, height).getContext('2d', { alpha: false, willReadFrequently: true });
  pen.fillStyle = '#fff';
  pen.fillRect(width / 2, 0, width, height);
  const picture = stillPicture(pen.canvas);
  const [[left, right]] = await sampledAt(picture, 2);
  picture.pixels.close();
  return [left, right].map(([, green]) => Math.round(green));
}

export { openRecording };

/** Reads every fifth frame, and returns why the files cannot be opened, if they cannot. Any other fault is thrown. */
export async function readThrough(files) {
  const recording = await openRecording({ kind: 'videos', files }).catch((error) => error);
  if (recording instanceof Error) return recording.message;
  const reader = recording.reader();
  for (let frame = 0; frame < recording.table.times.length; frame += 5) (await reader.read(frame)).pixels.close();
  reader.close();
  recording.close();
}
