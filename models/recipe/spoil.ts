/** Copies of operations as ProtoFlow will really meet them: through our detector, or drawn only here and there. */
import { openAsBlob } from 'node:fs';
import { dirname } from 'node:path';
import seedrandom from 'seedrandom';
import { stillsOf } from '../../bench/real-data';
import { type Line, trocar } from '../../bench/trocar';
import { at, grouped } from '../../src/case/arrays';
import { CHOLECYSTECTOMY_TOOLS as TOOLS } from '../../src/case/presets';
import { type Scene, toolScene } from '../../src/case/scenes';
import { readModel } from '../../src/laptool/model-file';
import { loadSmoother, smoothAll } from '../../src/laptool/smoother';
import { noiseOf, simulate } from '../../src/laptool/training/noise';
import type { Lesson } from '../../src/protoflow/training/material';
import { Weights } from '../../src/tensor/weights';

const FRAME_RATE = 25;
// In a case that is partly drawn, seconds between changes from drawn to proposed or back.
const STRETCH = 40;

const toolsIn = (scene?: Scene): boolean[] =>
  TOOLS.map((tool) => scene?.nodes.some(({ label }) => label === tool) === true);
const sceneWith = (present: readonly boolean[]): Scene => toolScene(TOOLS.filter((_, tool) => present[tool]));

/** Gives operations as the starter would see them, erring as it does on the validation stills. It needs a build. */
export async function detector(): Promise<(lesson: Lesson, smoothed: boolean) => Promise<Lesson>> {
  const stills = [...stillsOf('val', 'boxed'), ...stillsOf('val', 'whole')];
  const lines = new Map(
    trocar<Line>('analyze', ...new Set(stills.map(({ path }) => dirname(path)))).map((line) => [line.file, line]),
  );
  const noise = noiseOf(
    [...grouped(stills, ({ operation }) => operation).values()].map((own) =>
      own.map(({ path, frame, tools }) => {
        const said = lines.get(path) as Line;
        return {
          time: frame / FRAME_RATE,
          truth: TOOLS.map((tool) => tools.includes(tool)),
          scores: TOOLS.map((tool) => said.scores[tool] ?? 0),
          present: TOOLS.map((tool) => said.tools.includes(tool)),
        };
      }),
    ),
  );
  const smoother = loadSmoother(
    new Weights((await readModel(await openAsBlob('models/starter.safetensors'))).tensors),
    'offline',
  );
  return async (lesson, smoothed) => {
    const steps = simulate(
      noise,
      lesson.scenes.map((scene, time) => ({ time, truth: toolsIn(scene) })),
      seedrandom(`${lesson.credit} ${smoothed}`),
    );
    const decisions = await smoothAll(smoothed ? smoother : undefined, steps);
    return {
      ...lesson,
      spoiled: true,
      scenes: lesson.scenes.map((scene, second) => scene && sceneWith(at(decisions, second))),
    };
  };
}

export function partlyDrawn(lesson: Lesson): Lesson {
  const random = seedrandom(lesson.credit);
  let drawn = false;
  const scenes = lesson.scenes.map((scene) => {
    if (random() < 1 / STRETCH) drawn = !drawn;
    return scene && !drawn ? sceneWith(toolsIn(scene)) : scene;
  });
  return { ...lesson, spoiled: true, scenes };
}
