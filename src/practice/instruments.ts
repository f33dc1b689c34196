import type { CholecystectomyTool } from '../case/presets';
import type { Pose } from './script';

type Pen = OffscreenCanvasRenderingContext2D;
type Finish = readonly [edge: string, body: string, shine: string];

const STEEL: Finish = ['#33302f', '#8d8a88', '#f4f2ee'];
const BLACK: Finish = ['#09090a', '#29292c', '#77787c'];
const WHITE: Finish = ['#7d746a', '#ddd6c8', '#ffffff'];
const BLUE: Finish = ['#14275c', '#3563c4', '#b4cdfb'];
const BRASS: Finish = ['#3d3018', '#a08a54', '#f7ecc8'];
const SHAFT_END = 1000;

// Each instrument is drawn with its tip's middle at the origin and its shaft along +x.

function fill(pen: Pen, outline: string, halfWidth: number, [edge, body, shine]: Finish): void {
  const roundness = pen.createLinearGradient(0, -halfWidth, 0, halfWidth);
  for (const [at, colour] of [
    [0, edge],
    [0.22, body],
    [0.36, shine],
    [0.55, body],
    [1, edge],
  ] as const) {
    roundness.addColorStop(at, colour);
  }
  pen.fillStyle = roundness;
  pen.fill(new Path2D(outline), 'evenodd');
}

/** A tube that widens towards the camera. */
function tube(pen: Pen, from: number, to: number, radius: number, finish: Finish): void {
  const wide = radius + (to - from) * 0.025;
  fill(pen, `M${from} ${-radius} Q${from - 9} 0 ${from} ${radius} L${to} ${wide} V${-wide}Z`, radius * 1.3, finish);
}

function jaws(pen: Pen, hinge: number, spread: number, paintJaw: () => void): void {
  for (const side of [1, -1]) {
    pen.save();
    pen.translate(hinge, 0);
    pen.scale(1, side);
    pen.rotate(spread);
    paintJaw();
    pen.restore();
  }
}

const INSTRUMENTS: Record<CholecystectomyTool, (pen: Pen, opening: number) => void> = {
  Grasper(pen, opening) {
    const windowed = 'M0 3 L-92 3 Q-104 -8 -92 -19 L-30 -17 L0 -11Z M-86 -3 H-38 V-12 H-86Z';
    jaws(pen, 45, 0.04 + 0.3 * opening, () => fill(pen, windowed, 22, STEEL));
    tube(pen, 38, 90, 16, STEEL);
    tube(pen, 90, SHAFT_END, 19, BLACK);
  },
  Bipolar(pen, opening) {
    jaws(pen, 50, 0.05 + 0.18 * opening, () => {
      fill(pen, 'M-45 0 H-100 Q-107 -6 -100 -13 H-45Z', 15, STEEL);
      fill(pen, 'M0 0 H-58 V-15 Q-25 -24 0 -13Z', 24, BLUE);
    });
    tube(pen, 46, 70, 17, BLUE);
    tube(pen, 70, SHAFT_END, 19, STEEL);
  },
  Hook(pen) {
    fill(pen, 'M0 -4 H-42 V-30 H-50 V-2 Q-50 4 -42 4 H0Z', 30, STEEL);
    fill(pen, 'M-12 -7 Q-17 0 -12 7 L52 20 V-20Z', 20, WHITE);
    tube(pen, 52, SHAFT_END, 21, BLACK);
  },
  Scissors(pen, opening) {
    jaws(pen, 42, 0.06 + 0.36 * opening, () => fill(pen, 'M6 5 L-104 2 Q-62 -20 6 -13Z', 18, STEEL));
    tube(pen, 36, 62, 15, BRASS);
    tube(pen, 62, SHAFT_END, 18, BLACK);
  },
  Clipper(pen, opening) {
    jaws(pen, 52, 0.16 * opening, () => {
      fill(pen, 'M0 -4 L-45 -13 H-100 V-28 H-42 L0 -27Z', 32, STEEL);
      fill(pen, 'M-30 0 L-52 -8 H-94 V-13 H-50 L-24 -2Z', 14, BRASS);
    });
    tube(pen, 44, 150, 30, STEEL);
    tube(pen, 150, SHAFT_END, 34, BLACK);
  },
  Irrigator(pen) {
    tube(pen, -52, SHAFT_END, 19, STEEL);
    pen.fillStyle = '#221517';
    for (const x of [-36, -14, 8, 30]) {
      for (const y of [-9, 8]) pen.fill(new Path2D(`M${x + y / 2} ${y} a4.5 4 0 1 0 0 -0.1Z`));
    }
  },
  SpecimenBag(pen, opening) {
    const sag = 12 * opening;
    pen.globalAlpha = 0.8;
    fill(pen, `M105 0 Q60 -95 -40 -88 Q-125 -70 -118 ${sag} Q-105 ${110 + sag} -10 100 Q70 85 105 0Z`, 150, WHITE);
    pen.globalAlpha = 1;
    for (let crease = 0; crease < 9; crease++) {
      pen.strokeStyle = crease % 2 ? '#ffffffb0' : '#5f585060';
      pen.lineWidth = 2 + (crease % 3);
      pen.stroke(
        new Path2D(
          `M100 0 Q${20 - sag} ${(crease - 4) * 24} ${-100 + 3 * (crease - 4) ** 2} ${(crease - 4) * 19 + sag}`,
        ),
      );
    }
    tube(pen, 98, SHAFT_END, 17, BLACK);
  },
};

export function paintInstrument(pen: Pen, pose: Pose): void {
  for (const isShadow of [true, false]) {
    pen.save();
    pen.translate(pose.x, pose.y + (isShadow ? 16 : 0));
    pen.rotate(pose.angle);
    pen.scale(pose.scale, pose.scale);
    if (isShadow) fill(pen, `M-40 0 L60 -24 L${SHAFT_END} -50 V50 L60 24Z`, 34, ['#0000', '#0004', '#0005']);
    else INSTRUMENTS[pose.tool](pen, pose.opening);
    pen.restore();
  }
}
