import { Check, Download, Minus, RotateCcw, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { percent } from '../../case/wording';
import { type Lesson, LIMITS, titleOfLesson } from '../../lesson/lesson';
import { type Attempt, pointsOf, type Result, resultsOf } from '../../lesson/results';
import { exportScore } from '../../state/teach/exchange';
import { leaveShow, next, startAgain } from '../../state/teach/showing';
import { counted } from '../common/format';
import { Button } from './action-button';

interface Props {
  lesson: Lesson;
  attempt: Attempt;
}

export function TitleSlide({ lesson, attempt }: Props): ReactElement {
  const results = resultsOf(lesson, attempt);
  const count = (kind: Result['kind']): number => results.filter((result) => result.kind === kind).length;
  const facts = [
    counted(lesson.clips.length, 'clip'),
    count('question') > 0 && counted(count('question'), 'question'),
    count('practice') > 0 && `${counted(count('practice'), 'clip')} to label`,
  ];
  return (
    <div className="slide">
      <h1 className="headline">{titleOfLesson(lesson)}</h1>
      <p className="quiet">{facts.filter(Boolean).join(' · ')}</p>
      <Button title="Start" primary run={next} />
    </div>
  );
}

function Verdict({ result: { kind, given, points } }: { result: Result }): ReactElement {
  if (given === undefined) return <Minus role="img" aria-label="Not answered" />;
  if (kind === 'practice') return <b>{percent(points)}</b>;
  return points ? (
    <Check className="right" role="img" aria-label="Right" />
  ) : (
    <X className="wrong" role="img" aria-label="Wrong" />
  );
}

export function EndSlide({ lesson, attempt }: Props): ReactElement {
  const [learner, setLearner] = useState('');
  const results = resultsOf(lesson, attempt);
  const isScored = results.some(({ given }) => given !== undefined);
  return (
    <div className="slide">
      <h1 className="headline">
        {isScored ? `Your score: ${pointsOf(results)} of ${results.length}` : 'End of the lesson'}
      </h1>
      {isScored && (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keys */}
          <ol className="results" tabIndex={0} aria-label="Your answers">
            {results.map((result) => (
              <li key={result.key}>
                <Verdict result={result} />
                <span>
                  {result.prompt} <span className="quiet">{result.right || result.clip}</span>
                </span>
              </li>
            ))}
          </ol>
          <form
            className="line"
            onSubmit={(event) => {
              event.preventDefault();
              exportScore(lesson, attempt, learner);
            }}
          >
            <input
              type="text"
              aria-label="Your name"
              placeholder="Your name"
              maxLength={LIMITS.title}
              value={learner}
              onChange={({ target }) => setLearner(target.value)}
            />
            <button type="submit" className="worded primary">
              <Download size={16} />
              Export for the teacher
            </button>
          </form>
        </>
      )}
      <div className="line">
        <Button title="Start again" icon={RotateCcw} run={startAgain} />
        <Button title="Close" run={leaveShow} />
      </div>
    </div>
  );
}
