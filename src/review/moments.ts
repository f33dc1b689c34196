/** The moments that a surgeon looks at first. */
import { bridged, overlapping } from '../case/intervals';
import { modelLabel } from '../case/proposals';
import { type Label, ofKind, titleOf } from '../case/vocabulary';
import { type Basis, basisOf, type Chronicle, instant, trackOf } from './chronicle';

export interface KeyMoment {
  time: number;
  until: number;
  title: string;
  basis: Basis;
  /** The tool that is first seen. A flag has none. */
  tool?: Label;
}

export const UNUSUAL_MEANS = "Unusual means rare in the model's training, and not that something went wrong.";

const CLIPPER = 'Clipper';
const LANDMARKS = [CLIPPER, 'Scissors', 'SpecimenBag'];
/** A proposal that is over sooner than this is taken for a flicker. */
const HELD_SECONDS = 3;
const BRIDGE_SECONDS = 1.5;
/** Seconds before the clipper, at which the view is offered. */
const BEFORE_CLIPPER = [45, 30, 20, 12, 6, 2];

function firstSeen(chronicle: Chronicle, tool: Label): KeyMoment | undefined {
  const track = trackOf(chronicle, tool);
  const held = bridged(track.present, BRIDGE_SECONDS).filter(({ start, end }) => end - start >= HELD_SECONDS);
  const first = track.present.find(
    (span) => overlapping(track.decided, span).length > 0 || overlapping(held, span).length > 0,
  );
  const basis = first && basisOf([track], [instant(first.start)]);
  return first && basis && { time: first.start, until: first.end, title: `${titleOf(tool)} first seen`, basis, tool };
}

/** In a procedure with none of the landmarks, every tool is one. */
export function keyMomentsOf(chronicle: Chronicle): KeyMoment[] {
  const landmarks = LANDMARKS.flatMap((name) => modelLabel(chronicle.labels, name) ?? []);
  const tools = landmarks.length > 0 ? landmarks : ofKind(chronicle.labels, 'tool');
  return [
    ...tools.flatMap((tool) => firstSeen(chronicle, tool) ?? []),
    ...chronicle.flags.map(
      ({ start, end, text }): KeyMoment => ({ time: start, until: end, title: `Unusual: ${text}`, basis: 'proposed' }),
    ),
  ].sort((a, b) => a.time - b.time);
}

export const hasClipper = (labels: readonly Label[]): boolean => modelLabel(labels, CLIPPER) !== undefined;

/** When the clipper first appears, and the times before it at which to look for the Critical View of Safety. */
export function safetyMoments(chronicle: Chronicle): { clipper: KeyMoment; times: number[] } | undefined {
  const tool = modelLabel(chronicle.labels, CLIPPER);
  const clipper = tool && firstSeen(chronicle, tool);
  return clipper && { clipper, times: BEFORE_CLIPPER.map((lead) => clipper.time - lead).filter((time) => time >= 0) };
}

/** Strasberg's three. */
export const SAFETY_CRITERIA = {
  triangle: 'The hepatocystic triangle is cleared of fat and fibrous tissue',
  plate: 'The lower third of the gallbladder is off the cystic plate',
  structures: 'Two structures, and only two, enter the gallbladder',
} as const;
export type Criterion = keyof typeof SAFETY_CRITERIA;
