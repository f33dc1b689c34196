/** Plants something out of place in real operations, one thing in each copy, and counts what is flagged. */
import seedrandom from 'seedrandom';
import { at } from '../../src/case/arrays';
import type { Scene } from '../../src/case/scenes';
import { ofKind } from '../../src/case/vocabulary';
import type { Lesson } from '../../src/protoflow/training/material';
import type { Flag, Outline, Workflow } from '../../src/protoflow/workflow';

const PLANTED_SECONDS = 10;
/** From the labelled phase's edges. */
const CLEAR_SECONDS = 30;
/** What is planted is seen for this long in training, and never in the phase where it is put. */
const COMMON_SECONDS = 60;

export const PLANTS = ['Object', 'Relation of another phase', 'Verb of another tool'] as const;
export type Plant = (typeof PLANTS)[number];

export interface Planted {
  hours: number;
  falseFlags: number;
  trials: { plant: Plant; flagged: boolean; first: boolean }[];
}

const keysIn = (scene?: Scene): string[] => [
  ...(scene?.nodes.map(({ label }) => label) ?? []),
  ...(scene?.edges.map(({ from, verb, to }) => `${scene.nodes[from]?.label} ${verb} ${scene.nodes[to]?.label}`) ?? []),
];

/** A relation uses the objects that are there, and brings those that are not. */
function withPlant(scene: Scene, key: string): Scene {
  const [subject = '', verb, object = ''] = key.split(' ');
  const nodes = [...scene.nodes];
  const nodeOf = (label: string): number => {
    const known = nodes.findIndex((node) => node.label === label);
    return known >= 0 ? known : nodes.push({ id: `planted ${label}`, label }) - 1;
  };
  const from = nodeOf(subject);
  return {
    ...scene,
    nodes,
    edges: verb ? [...scene.edges, { id: 'planted', from, verb, to: nodeOf(object) }] : scene.edges,
  };
}

export async function plant(
  workflow: Workflow,
  training: Lesson[],
  operations: Lesson[],
  each: number,
): Promise<Planted> {
  const [seconds, seen] = [new Map<string, number>(), new Set<string>()];
  for (const { scenes, phases } of training)
    for (const [second, scene] of scenes.entries())
      for (const key of new Set(keysIn(scene))) {
        seconds.set(key, (seconds.get(key) ?? 0) + 1);
        seen.add(`${phases[second]} ${key}`).add(key.split(' ').slice(0, 2).join(' '));
      }
  const common = [...seconds].filter(([, count]) => count >= COMMON_SECONDS).map(([key]) => key);
  const outlineOf = async (operation: Lesson): Promise<Outline> => {
    workflow.set(operation);
    return (await workflow.outline()) as Outline;
  };

  const result: Planted = { hours: 0, falseFlags: 0, trials: [] };
  for (const operation of operations) {
    const { scenes, phases, words, credit } = operation;
    let random = seedrandom(credit);
    const any = <Item>(items: readonly Item[]): Item | undefined => items[Math.floor(random() * items.length)];
    const { flags: unplanted } = await outlineOf(operation);
    result.hours += scenes.filter(Boolean).length / 3600;
    result.falseFlags += unplanted.length;
    const starts = [...scenes.keys()].filter(
      (start) =>
        scenes[start] &&
        [-CLEAR_SECONDS, PLANTED_SECONDS, PLANTED_SECONDS + CLEAR_SECONDS].every(
          (by) => phases[start + by] === phases[start],
        ),
    );
    const keyFor = (kind: Plant, start: number): string | undefined => {
      if (kind !== 'Verb of another tool')
        return any(
          common.filter((key) => key.includes(' ') === (kind !== 'Object') && !seen.has(`${phases[start]} ${key}`)),
        );
      const [tool, , target] = any(keysIn(scenes[start]).filter((key) => key.includes(' ')))?.split(' ') ?? [];
      const verb = any(ofKind(words, 'verb').filter(({ id }) => !seen.has(`${tool} ${id}`)));
      return tool && verb && `${tool} ${verb.id} ${target}`;
    };
    for (const kind of PLANTS)
      for (let [done, tries] = [0, 0]; done < each && tries < 100 * each; tries++) {
        random = seedrandom(`${credit} ${kind} ${tries}`);
        const start = any(starts) ?? 0;
        const key = keyFor(kind, start);
        const overlaps = (flag: Flag): boolean => flag.start < start + PLANTED_SECONDS && start < flag.end;
        // A flag that is there anyway would prove nothing.
        if (!key || unplanted.some(overlaps)) continue;
        done++;
        const isPlanted = (second: number): boolean => second >= start && second < start + PLANTED_SECONDS;
        const { flags } = await outlineOf({
          ...operation,
          scenes: scenes.map((scene, second) => (scene && isPlanted(second) ? withPlant(scene, key) : scene)),
        });
        const moment = await workflow.explain(start + PLANTED_SECONDS / 2);
        result.trials.push({
          plant: kind,
          flagged: flags.some(overlaps),
          first: moment !== undefined && at(moment.oddities, 0).id.startsWith('planted'),
        });
      }
  }
  return result;
}
