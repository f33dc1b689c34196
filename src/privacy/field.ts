/** Finding the endoscope's image within the recorder's frame, whatever is written around it. */
import seedrandom from 'seedrandom';
import { at, grouped } from '../case/arrays';
import { type Interval, runsWhere } from '../case/intervals';
import type { Area, Point } from '../case/reading';
import type { Pixels } from './colours';

/** The part of a picture that is the scope's: what is inside both the circle and the area. In 0..1 of the picture. */
export interface Field {
  area: Area;
  centre: Point;
  /** As a share of the picture's width. */
  radius: number;
  /** What gave it: the scope's rim, a picture with no rim, or nothing bright enough to go by. */
  from: 'rim' | 'bounds' | 'nothing';
}

interface Circle {
  x: number;
  y: number;
  radius: number;
}

// Lit is this far above the margin's black, which a wrongly tagged range can raise.
const ABOVE_BLACK = 9;
const GREYEST_BLACK = 24;
// A pixel belongs to the image if it is lit in this share of the pictures, so a passing slate or menu does not count.
const LIT_SHARE = 0.3;
// Text lights short runs of a line, and the image long ones.
const LONG_RUN = 0.1;
const LEAST_SIDE = 0.3;
const STRAIGHT_LINES = 30;
const TRIALS = 400;
const NEAR_PIXELS = 1.2;
const LEAST_ON_RIM = 24;
const RING = { gap: 3, points: 120, leastDark: 0.75 };

function longestRun(length: number, holds: (index: number) => boolean): Interval {
  return runsWhere(length, holds).reduce((best, run) => (run.end - run.start > best.end - best.start ? run : best), {
    start: 0,
    end: 0,
  });
}

/** Where the long runs end, as place and line. The picture's own sides, and the straight ones of bars, are left out. */
function curvedEnds(lines: readonly Interval[], length: number): Point[] {
  const ends = lines.flatMap(({ start, end }, line) =>
    end - start > LONG_RUN * length ? [start, end].map((edge): Point => [edge, line + 0.5]) : [],
  );
  return [...grouped(ends, ([edge]) => edge)].flatMap(([edge, aligned]) =>
    edge > 1 && edge < length - 1 && aligned.length < STRAIGHT_LINES ? aligned : [],
  );
}

/** By least squares on x² + y² + ax + by + c. Points on a line give one that is not finite. */
function circleThrough(points: readonly Point[]): Circle {
  const mean = (of: (point: Point) => number): number =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [midX, midY] = [mean(([x]) => x), mean(([, y]) => y)];
  const moment = (xs: number, ys: number): number => mean(([x, y]) => (x - midX) ** xs * (y - midY) ** ys);
  const [xx, xy, yy] = [moment(2, 0), moment(1, 1), moment(0, 2)];
  const [alongX, alongY] = [(moment(3, 0) + moment(1, 2)) / 2, (moment(0, 3) + moment(2, 1)) / 2];
  const determinant = xx * yy - xy * xy;
  const [x, y] = [(alongX * yy - alongY * xy) / determinant, (alongY * xx - alongX * xy) / determinant];
  return { x: midX + x, y: midY + y, radius: Math.sqrt(x * x + y * y + xx + yy) };
}

/** Gathers a few seconds of pictures, in which the rim shows even if some of them are dark. */
export class FieldFinder {
  private readonly timesLit: Uint16Array;
  private pictures = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {
    this.timesLit = new Uint16Array(width * height);
  }

  add({ data }: Pixels): void {
    const levels = new Uint8Array(this.timesLit.length);
    const counts = new Uint32Array(256);
    for (let pixel = 0, first = 0; pixel < levels.length; pixel++, first += 4) {
      const level = Math.max(data[first] as number, data[first + 1] as number, data[first + 2] as number);
      levels[pixel] = level;
      (counts[level] as number)++;
    }
    const commonestDark = counts.subarray(0, GREYEST_BLACK + 1);
    const black = commonestDark.indexOf(Math.max(...commonestDark));
    let lit = 0;
    for (let pixel = 0; pixel < levels.length; pixel++) {
      if ((levels[pixel] as number) <= black + ABOVE_BLACK) continue;
      (this.timesLit[pixel] as number)++;
      lit++;
    }
    if (lit > 0) this.pictures++;
  }

  find(): Field {
    const { width, height } = this;
    const rows = Array.from({ length: height }, (_, y) => longestRun(width, (x) => this.isLit(x, y)));
    const columns = Array.from({ length: width }, (_, x) => longestRun(height, (y) => this.isLit(x, y)));
    const reach = (lines: Interval[], length: number): Interval =>
      longestRun(lines.length, (line) => at(lines, line).end - at(lines, line).start > LONG_RUN * length);
    const [across, down] = [reach(columns, height), reach(rows, width)];
    const sides = [across.end - across.start, down.end - down.start];
    if (Math.min(...sides) < LEAST_SIDE * Math.min(width, height))
      return { area: [0, 0, 1, 1], centre: [0.5, 0.5], radius: Math.min(width, height) / 2 / width, from: 'nothing' };

    const rim = this.rimAmong([
      ...curvedEnds(rows, width),
      ...curvedEnds(columns, height).map(([y, x]): Point => [x, y]),
    ]);
    // With no rim in sight the corners still go, since that is where recorders write.
    const { x, y, radius } = rim ?? {
      x: (across.start + across.end) / 2,
      y: (down.start + down.end) / 2,
      radius: Math.max(...sides) / 2,
    };
    return {
      area: [across.start / width, down.start / height, across.end / width, down.end / height],
      centre: [x / width, y / height],
      radius: (radius - NEAR_PIXELS) / width,
      from: rim ? 'rim' : 'bounds',
    };
  }

  private isLit(x: number, y: number): boolean {
    return (this.timesLit[y * this.width + x] as number) > LIT_SHARE * this.pictures;
  }

  /** RANSAC: the circle with the most edge points on it, of those that have darkness around them. */
  private rimAmong(edges: readonly Point[]): Circle | undefined {
    if (edges.length < LEAST_ON_RIM) return undefined;
    const random = seedrandom('rim');
    const pointsOn = ({ x, y, radius }: Circle): Point[] =>
      edges.filter((edge) => Math.abs(Math.sqrt((edge[0] - x) ** 2 + (edge[1] - y) ** 2) - radius) < NEAR_PIXELS);
    let best: Point[] = [];
    for (let trial = 0; trial < TRIALS; trial++) {
      const circle = circleThrough([0, 1, 2].map(() => at(edges, Math.floor(random() * edges.length))));
      if (!this.isCentral(circle)) continue;
      const points = pointsOn(circle);
      if (points.length > best.length && this.isDarkAround(circle)) best = points;
    }
    if (best.length < LEAST_ON_RIM) return undefined;
    const rim = circleThrough(pointsOn(circleThrough(best)));
    return this.isCentral(rim) ? rim : undefined;
  }

  private isCentral({ x, y, radius }: Circle): boolean {
    const { width, height } = this;
    return (
      Math.abs(x / width - 0.5) < 0.25 &&
      Math.abs(y / height - 0.5) < 0.25 &&
      radius > 0.25 * Math.min(width, height) &&
      radius < Math.hypot(width, height) / 2
    );
  }

  private isDarkAround({ x, y, radius }: Circle): boolean {
    const ring = Array.from({ length: RING.points }, (_, step): Point => {
      const angle = (2 * Math.PI * step) / RING.points;
      return [x + (radius + RING.gap) * Math.cos(angle), y + (radius + RING.gap) * Math.sin(angle)];
    }).filter(([ringX, ringY]) => ringX >= 0 && ringX < this.width && ringY >= 0 && ringY < this.height);
    const dark = ring.filter(([ringX, ringY]) => !this.isLit(Math.floor(ringX), Math.floor(ringY)));
    return dark.length > RING.leastDark * ring.length;
  }
}
