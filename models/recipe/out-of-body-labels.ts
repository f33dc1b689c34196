/**
 * Which `whole` frames show a view outside the body, by operation, as runs of frame numbers ÷ 100. They are
 * model-labelled, from contact sheets of every frame. A view down the port into the body counts as inside.
 */
type Runs = [first: number, last?: number][];

const LABELS: Record<string, { outside: Runs; unclear: Runs }> = {
  'cholec80-01': { outside: [[366, 368], [433]], unclear: [] },
  'cholec80-02': { outside: [[52], [103, 109], [635, 640], [709]], unclear: [[51], [641]] },
  'cholec80-03': {
    outside: [
      [156, 159],
      [169, 171],
      [191, 194],
      [196, 197],
      [240, 245],
      [1275, 1279],
      [1334, 1337],
    ],
    unclear: [[155]],
  },
  'cholec80-04': { outside: [[44, 45], [67], [69], [344, 347], [380]], unclear: [[46], [349, 350], [352], [356]] },
  'cholec80-05': {
    outside: [
      [168, 171],
      [208, 211],
      [389, 394],
    ],
    unclear: [[492, 493], [574, 575], [583]],
  },
};

/** The other sets were picked for their tools, and so are inside. */
export function viewOf(set: string, operation: string, frame: number): 'outside' | 'unclear' | 'inside' {
  const among = (runs: Runs = []): boolean =>
    set === 'whole' && runs.some(([first, last = first]) => 100 * first <= frame && frame <= 100 * last);
  return among(LABELS[operation]?.outside) ? 'outside' : among(LABELS[operation]?.unclear) ? 'unclear' : 'inside';
}
