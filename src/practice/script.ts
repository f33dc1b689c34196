import seedrandom from 'seedrandom';
import { type Interval, runsWhere } from '../case/intervals';
import type { CholecystectomyTool } from '../case/presets';

export const PRACTICE = { width: 854, height: 480, rate: 25, frames: 1500 } as const;

/** The practice case's. No model is trained on it before it ships. */
export const PRACTICE_SEED = 1;

/** Where a tool's tip is, in pixels. `angle` points from the tip back along the shaft. */
export interface Pose {
  tool: CholecystectomyTool;
  x: number;
  y: number;
  angle: number;
  scale: number;
  opening: number;
}

interface Use {
  tool: CholecystectomyTool;
  from: number;
  until: number;
  target: Omit<Pose, 'tool' | 'opening'>;
  rhythm: number;
}

export interface Script {
  /** Radius of the endoscope's circular image, in pixels. */
  radius: number;
  uses: Use[];
}

const STORY: [tool: CholecystectomyTool, from: number, until: number, hand: 'left' | 'right'][] = [
  ['Grasper', 0.5, 27, 'left'],
  ['Hook', 3, 13, 'right'],
  ['Clipper', 14, 21, 'right'],
  ['Scissors', 22, 29.5, 'right'],
  ['Bipolar', 31.5, 40, 'right'],
  ['Grasper', 35, 44, 'left'],
  ['Irrigator', 41, 49, 'right'],
  ['SpecimenBag', 50, 62, 'right'],
  ['Grasper', 54, 62, 'left'],
];
const ENTRY_SECONDS = 1.2;
const PARKED_DISTANCE = 760;

export function writeScript(seed: number): Script {
  const random = seedrandom(`script ${seed}`);
  const around = (middle: number, reach: number): number => middle + (2 * random() - 1) * reach;
  const uses = STORY.map(([tool, from, until, hand]): Use => {
    const side = hand === 'left' ? -1 : 1;
    return {
      tool,
      from: around(from, 0.4),
      until: around(until, 0.4),
      rhythm: around(0, Math.PI),
      target: {
        x: around(PRACTICE.width / 2 + side * 105, 45),
        y: around(PRACTICE.height / 2 + side * 45, 55),
        angle: around(side < 0 ? Math.PI + 0.6 : 0.2, 0.55),
        scale: around(1.1, 0.2),
      },
    };
  });
  return { radius: around(370, 40), uses };
}

export function posesAt(script: Script, frame: number): Pose[] {
  const time = frame / PRACTICE.rate;
  return script.uses
    .filter((use) => time > use.from && time < use.until)
    .map(({ tool, from, until, target, rhythm }) => {
      const entered = Math.min(1, (time - from) / ENTRY_SECONDS, (until - time) / ENTRY_SECONDS);
      const back = PARKED_DISTANCE * (1 - entered) ** 2 + 22 * Math.sin(2.1 * time + rhythm);
      const angle = target.angle + 0.1 * Math.sin(0.7 * time + rhythm);
      return {
        tool,
        x: target.x + back * Math.cos(angle) + 24 * Math.sin(0.9 * time + 2 * rhythm),
        y: target.y + back * Math.sin(angle) + 30 * Math.sin(1.3 * time + 3 * rhythm),
        angle,
        scale: target.scale,
        opening: 0.5 + 0.5 * Math.sin(2.6 * time + rhythm),
      };
    });
}

/** Cholec80's rule: a tool counts when half of its tip shows, that is, when the tip's middle does. */
export function toolsInView(script: Script, frame: number): Pose[] {
  return posesAt(script, frame).filter(
    ({ x, y }) =>
      y >= 0 && y < PRACTICE.height && Math.hypot(x - PRACTICE.width / 2, y - PRACTICE.height / 2) < script.radius,
  );
}

/** The exact frames in which `tool` is drawn in view. */
export function drawnIntervals(script: Script, tool: string): Interval[] {
  return runsWhere(PRACTICE.frames, (frame) => toolsInView(script, frame).some((pose) => pose.tool === tool));
}
