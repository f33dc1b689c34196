import seedrandom from 'seedrandom';
import { createNoise2D } from 'simplex-noise';

type Rgb = readonly [number, number, number];

/** A rounded body. Lengths are in picture heights; `lumps` is how lobed its surface is. */
interface Organ {
  x: number;
  y: number;
  long: number;
  short: number;
  turn: number;
  lift: number;
  lumps: number;
  colour: Rgb;
}

const WIDTH = 720;
const HEIGHT = 440;
const WALL: Rgb = [120, 52, 48];
const ORGANS: Organ[] = [
  { x: 0.2, y: 0.25, long: 0.62, short: 0.48, turn: -0.4, lift: 0.02, lumps: 0.02, colour: [140, 56, 60] },
  { x: 1.25, y: 0.2, long: 0.66, short: 0.46, turn: 0.3, lift: 0.02, lumps: 0.02, colour: [126, 46, 52] },
  { x: 1.35, y: 0.98, long: 0.45, short: 0.26, turn: -0.3, lift: 0.1, lumps: 0.15, colour: [222, 140, 126] },
  { x: 0.45, y: 1.0, long: 0.68, short: 0.3, turn: 0.1, lift: 0.08, lumps: 1, colour: [228, 170, 84] },
  { x: 0.86, y: 0.68, long: 0.3, short: 0.1, turn: 1.0, lift: 0.12, lumps: 0.6, colour: [214, 150, 116] },
  { x: 0.7, y: 0.34, long: 0.33, short: 0.19, turn: 1.05, lift: 0.17, lumps: 0.08, colour: [186, 184, 170] },
];

/** Liver, gallbladder, fat and bowel as a wet height field, lit from the camera as in laparoscopy. */
export function paintTissue(seed: number): OffscreenCanvas {
  const random = seedrandom(`tissue ${seed}`);
  const noise = createNoise2D(random);
  const nudge = (reach: number): number => (2 * random() - 1) * reach;
  const organs = ORGANS.map((organ) => {
    const turn = organ.turn + nudge(0.25);
    const colour = organ.colour.map((channel) => channel + nudge(12));
    return {
      ...organ,
      x: organ.x + nudge(0.08),
      y: organ.y + nudge(0.06),
      cos: Math.cos(turn),
      sin: Math.sin(turn),
      colour,
    };
  });
  const image = new ImageData(WIDTH, HEIGHT);
  const heightAbove = new Float32Array(WIDTH);
  for (let row = 0; row < HEIGHT; row++) {
    let heightLeft = 0;
    for (let column = 0; column < WIDTH; column++) {
      const x = column / HEIGHT;
      const y = row / HEIGHT;
      const warp = noise(x * 3, y * 3);
      const lobes = Math.abs(noise(x * 11 + warp, y * 11));
      const grain = noise(x * 42, y * 42);
      let height = 0;
      let colour: readonly number[] = WALL;
      let shade = 0.55;
      for (const organ of organs) {
        const dx = x - organ.x + 0.02 * warp;
        const dy = y - organ.y + 0.02 * warp + 0.02 * organ.lumps * lobes;
        const reach =
          ((dx * organ.cos + dy * organ.sin) / organ.long) ** 2 +
          ((dy * organ.cos - dx * organ.sin) / organ.short) ** 2;
        if (reach >= 1) {
          shade *= Math.min(1, 0.45 + 2.2 * (reach - 1));
          continue;
        }
        height = organ.lift + 0.6 * organ.short * Math.sqrt(1 - reach) + 0.014 * organ.lumps * lobes;
        colour = organ.colour;
        shade = 1 - 0.25 * organ.lumps * (1 - lobes) ** 4;
      }
      height += 0.008 * warp + 0.0007 * grain;
      const slopeX = (height - heightLeft) * HEIGHT;
      const slopeY = (height - (heightAbove[column] ?? 0)) * HEIGHT;
      heightLeft = heightAbove[column] = height;
      const facing = 1 / Math.sqrt(1 + slopeX ** 2 + slopeY ** 2);
      const glint = 230 * Math.exp(-90 * ((slopeX - 0.1) ** 2 + (slopeY - 0.22) ** 2));
      const vessel = Math.max(0, 1 - 16 * Math.abs(noise(x * 6 + 0.4 * warp + 9, y * 5 + 0.03 * grain)));
      const blood = Math.min(0.7, vessel * Math.max(0, 0.3 + 0.5 * warp) + 0.12 * (1 + noise(x * 7 + 20, y * 7)));
      const light = shade * (0.35 + 0.72 * facing);
      const at = 4 * (row * WIDTH + column);
      for (let channel = 0; channel < 3; channel++) {
        const own = colour[channel] ?? 0;
        image.data[at + channel] = (own + blood * ((channel === 0 ? 150 : 22) - own)) * light + glint * shade;
      }
      image.data[at + 3] = 255;
    }
  }
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}
