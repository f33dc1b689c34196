/** The user's own operations, to set a figure against. */
import { median } from '../case/numbers';
import type { Basis } from './chronicle';
import type { Figure } from './figures';
import type { Ranking } from './standing';

export interface Peer {
  id: string;
  title: string;
  date: number;
  /** Which labels it has. A hernia's length is not set against a gallbladder's. */
  procedure: string;
  figures: Map<string, Pick<Figure, 'value' | 'basis'>>;
}

export interface Trend {
  median: number;
  /** By date, with the case itself among them. */
  points: { id: string; title: string; date: number; value: number; basis?: Basis }[];
}

/** Nothing, for part of an operation. */
export function peerOf(
  { id, title, date = 0 }: { id: string; title: string; date?: number },
  { figures, isWhole }: Ranking,
): Peer | undefined {
  const phases = figures.flatMap(({ measure, phase }) => (measure === 'phase' && phase ? phase.id : []));
  const complete = figures.filter(({ isIncomplete }) => !isIncomplete);
  return isWhole && phases.length > 0
    ? {
        id,
        title,
        date,
        procedure: phases.sort().join(),
        figures: new Map(complete.map(({ key, value, basis }) => [key, { value, basis }])),
      }
    : undefined;
}

/** Nothing, until another case has the figure too. The median is of the others. */
export function trendOf(key: string, own: Peer, peers: readonly Peer[]): Trend | undefined {
  const pointOf = ({ id, title, date, figures }: Peer): Trend['points'] => {
    const figure = figures.get(key);
    return figure ? [{ id, title, date, ...figure }] : [];
  };
  const others = peers.filter(({ id, procedure }) => id !== own.id && procedure === own.procedure).flatMap(pointOf);
  if (others.length === 0 || !own.figures.has(key)) return undefined;
  return {
    median: median(others.map(({ value }) => value)),
    points: [...others, ...pointOf(own)].sort((a, b) => a.date - b.date),
  };
}
