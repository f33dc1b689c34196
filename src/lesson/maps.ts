/** The model's maps of a span, as bytes that a lesson can keep. It runs in the analysis worker. */
import { Grid } from '../case/grid';
import type { Interval } from '../case/intervals';
import type { Area } from '../case/reading';
import { type Engine, URGENCY } from '../laptool/engine';
import { Sequence } from '../laptool/sequence';
import { penFor } from '../privacy/pen';
import { openRecording } from '../video/open';
import type { Source } from '../video/recording';

export interface FrameMaps {
  frame: number;
  area: Area;
  present: boolean[];
  size: number;
  /** By tool, then by row. */
  alpha: Uint8Array<ArrayBuffer>;
}

function alphaOf(maps: ImageBitmap): Uint8Array<ArrayBuffer> {
  const { width, height } = maps;
  const pen = penFor(width, height, true);
  pen.drawImage(maps, 0, 0);
  maps.close();
  return new Uint8Array(pen.getImageData(0, 0, width, height).data.filter((_, byte) => byte % 4 === 3));
}

/** Of each grid frame that speaks for `span`, whichever case is open. If `progressed` throws, that ends it. */
export async function readMaps(
  engine: Engine,
  source: Source,
  span: Interval,
  progressed: (share: number) => unknown,
): Promise<FrameMaps[]> {
  const recording = await openRecording(source);
  const grid = new Grid(recording.table);
  const frames = grid.frames.slice(grid.slotOf(span.start), grid.slotOf(span.end - 1) + 1);
  const sequence = new Sequence(recording, grid);
  const found: FrameMaps[] = [];
  try {
    for (const frame of frames) {
      const { maps, area, present } = await engine.run(URGENCY.onScreen, (network) =>
        sequence.read(network, frame, { withMaps: true }),
      );
      if (maps) found.push({ frame, area, present, size: maps.width, alpha: alphaOf(maps) });
      await progressed(found.length / frames.length);
    }
    return found;
  } finally {
    await engine.alone(() => sequence.close());
    recording.close();
  }
}
