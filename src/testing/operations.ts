/** Made-up operations, as label files. */
import seedrandom from 'seedrandom';
import { type Operation, operationOf } from '../case/scenes';
import { caseFromFiles } from '../formats/convert';
import { readLabelFile } from '../formats/read';

// For each of Cholec80's phases in turn: its seconds, and the sets of triplets that it moves among.
const CHOLECYSTECTOMY: [number, string[]][] = [
  [60, ['7', '17', '']],
  [300, ['17 58', '17 60', '17 57', '17']],
  [90, ['17 79', '17 78', '17', '17 69']],
  [300, ['17 60', '60', '19 60']],
  [70, ['12 13', '12']],
  [90, ['19 82', '19 29', '19 90']],
  [50, ['12', '']],
];

/** A per-second triplet table. `planted` adds triplets at some seconds. */
export function tripletTable(seed: number, planted: (second: number) => string | false = () => false): string {
  const random = seedrandom(`${seed}`);
  const rows = ['second,phase,triplets'];
  for (const [phase, [seconds, scenes]] of CHOLECYSTECTOMY.entries()) {
    for (let [step, scene] = [0, scenes[0]]; step < seconds; step++) {
      if (step > 15 && random() < 0.1) scene = scenes[Math.floor(random() * scenes.length)];
      const second = rows.length - 1;
      rows.push(`${second},${phase},${`${scene} ${planted(second) || ''}`.trim()}`);
    }
  }
  return `${rows.join('\n')}\n`;
}

// Two steps share a tool, and differ only in what it does.
const CATARACT = [
  ['Incision', 'Primary Knife', 'Cutting', 'Cornea'],
  ['Capsulorhexis', 'Cap. Forceps', 'Pulling', 'Pupil'],
  ['Hydrodissetion', 'Hydro. Cannula', 'Activation', 'Pupil'],
  ['Phacoemulsification', 'Ph. Handpiece', 'Activation', 'Pupil'],
  ['Positioning', 'Hydro. Cannula', 'Pushing', 'Iris'],
] as const;

/** A CAT-SG file, at five frames a second, with an idle stretch before each step. */
export function cataractFile(seed: number): string {
  const random = seedrandom(`${seed}`);
  const frames: object[] = [];
  const add = (seconds: number, step: string, act?: readonly [string, string, string]): void => {
    for (let count = 0; count < 5 * seconds; count++) {
      const drift = 0.05 * Math.sin(frames.length / 9);
      const boxes = [
        [0.4, 0.35, 0.6, 0.65],
        [0.3, 0.2, 0.7, 0.8],
        [0.2, 0.1, 0.8, 0.9],
        [0.5 + drift, 0.45, 0.9 + drift, 0.6],
      ].slice(0, act ? 4 : 3);
      frames.push({
        entities: ['Pupil', 'Iris', 'Cornea', ...(act?.slice(0, 1) ?? [])],
        pos: boxes.map(([left = 0, top = 0, right = 0, bottom = 0]) => [(left + right) / 2, (top + bottom) / 2]),
        size: boxes.map(([left = 0, top = 0, right = 0, bottom = 0]) => (right - left) * (bottom - top)),
        bounding_box: boxes,
        geometric_relations: [['Pupil', 'Iris'], ['Iris', 'Cornea'], ...(act ? [[act[0], act[2]]] : [])],
        semantic_relations: act ? [act, act] : [],
        step,
        technique: 'Stop and Chop',
      });
    }
  };
  for (const [step, ...act] of CATARACT) {
    add(5 + Math.floor(5 * random()), 'Idle');
    add(25 + Math.floor(20 * random()), step, act);
  }
  return JSON.stringify(Object.fromEntries(frames.map((frame, index) => [6 * (index + 1), frame])));
}

export async function operationIn(text: string): Promise<Operation & { credit: string }> {
  return {
    ...operationOf(caseFromFiles([await readLabelFile(new Blob([text]), 'labels')], {}).sheet),
    credit: 'made up',
  };
}
