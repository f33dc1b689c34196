import { type ReactElement, useState } from 'react';
import { createRoot } from 'react-dom/client';
import '../base.css';
import './benchmark.css';
import type { Table } from '../../benchmark/own-machine';
import { endBenchmark, startBenchmark, useBenchmark } from '../../state/benchmark';

function Figures({ title, rows: [row = {}] }: Table): ReactElement {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <dl>
        {Object.entries(row).map(([name, value]) => (
          <div key={name}>
            <dt className="quiet small">{name}</dt>
            <dd>{`${value}`.replaceAll('*', '')}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function BenchmarkPage(): ReactElement {
  const { running, result, problem } = useBenchmark();
  const [copied, setCopied] = useState<string>();
  return (
    <main className="benchmark">
      <h1>How fast is Trocar on this computer?</h1>
      <p className="quiet">
        This times the starter model on drawn pictures, beside TensorFlow.js as it comes. Close Trocar's other tabs
        first. Nothing is sent anywhere.
      </p>
      {problem && <p role="alert">{problem}</p>}
      {running && (
        <div className="row">
          <progress aria-label="Measuring" value={running.share || undefined} />
          <span className="quiet">
            {running.secondsLeft === undefined ? 'Getting ready' : `${Math.ceil(running.secondsLeft)} s left`}
          </span>
          <button type="button" onClick={() => endBenchmark()}>
            Cancel
          </button>
        </div>
      )}
      {result && (
        <>
          <h2>{result.machine}</h2>
          {result.isSoftware && (
            <p>This adapter is emulated on the processor, so these are not a graphics card's timings.</p>
          )}
          {result.tables.map((table) => (
            <Figures key={table.title} {...table} />
          ))}
          <p className="quiet small">Each time is a median, with the least and the most.</p>
        </>
      )}
      {!running && (
        <div className="row">
          <button type="button" className={result ? undefined : 'primary'} onClick={startBenchmark}>
            {result ? 'Run again' : 'Run the benchmark'}
          </button>
          {result && (
            <button
              type="button"
              className="primary"
              onClick={() => navigator.clipboard.writeText(result.text).then(() => setCopied(result.text))}
            >
              {copied === result.text ? 'Copied' : 'Copy the result'}
            </button>
          )}
        </div>
      )}
    </main>
  );
}

createRoot(document.getElementById('app') as HTMLElement).render(<BenchmarkPage />);
