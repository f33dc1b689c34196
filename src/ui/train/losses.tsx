import type { ReactElement } from 'react';
import { at } from '../../case/arrays';
import { mean } from '../../case/numbers';
import { useTraining } from '../../state/training-store';

const [WIDTH, HEIGHT] = [360, 110];
const MOST_POINTS = 60;

const CURVES = [
  { stage: 'network', loss: 0, title: 'Tool loss (sigmoid)' },
  { stage: 'network', loss: 1, title: 'Decision loss (softmax)' },
  { stage: 'offline', loss: 0, title: 'Offline smoother' },
  { stage: 'online', loss: 0, title: 'Online smoother' },
  { stage: 'pretraining', loss: 0, title: 'Pretraining: classification' },
  { stage: 'pretraining', loss: 1, title: 'Pretraining: reconstruction' },
  { stage: 'fine-tuning', loss: 0, title: 'Fine-tuning: classification by prototypes' },
  { stage: 'fine-tuning', loss: 2, title: 'Fine-tuning: drift of the prototypes' },
] as const;

function Curve({ title, losses }: { title: string; losses: number[] }): ReactElement {
  const each = Math.ceil(losses.length / MOST_POINTS);
  const means = Array.from({ length: Math.ceil(losses.length / each) }, (_, point) =>
    mean(losses.slice(point * each, (point + 1) * each)),
  );
  const top = Math.max(...means, 1e-6);
  const points = means.map(
    (loss, point) => `${(WIDTH * point) / Math.max(1, means.length - 1)},${HEIGHT * (1 - loss / top)}`,
  );
  return (
    <figure>
      <figcaption className="small">
        <span className="quiet">{title}:</span> {at(means, 0).toFixed(3)} at first,{' '}
        {at(means, means.length - 1).toFixed(3)} at step {losses.length.toLocaleString()}
      </figcaption>
      <svg viewBox={`-48 -8 ${WIDTH + 52} ${HEIGHT + 16}`} role="img" aria-label={title}>
        <path className="axis" d={`M0,0V${HEIGHT}H${WIDTH}`} />
        {[top, 0].map((loss) => (
          <text key={loss} x={-6} y={HEIGHT * (1 - loss / top)} textAnchor="end" dominantBaseline="middle">
            {Number(loss.toPrecision(2))}
          </text>
        ))}
        <polyline points={points.join(' ')} />
      </svg>
    </figure>
  );
}

export function Losses(): ReactElement | null {
  const all = useTraining((state) => state.losses);
  const curves = CURVES.map(({ stage, loss, title }) => ({
    title,
    losses: all[stage]?.flatMap((step) => step[loss] ?? []) ?? [],
  })).filter(({ losses }) => losses.length > 0);
  if (curves.length === 0) return null;
  return (
    <section aria-label="Losses">
      <div className="heading">
        <h2>Losses</h2>
      </div>
      <div className="pair">
        {curves.map((curve) => (
          <Curve key={curve.title} {...curve} />
        ))}
      </div>
    </section>
  );
}
