import { Plus, SquareDashed, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { textOf } from '../../lesson/file';
import { type Clip, LIMITS, type Pause, type Question } from '../../lesson/lesson';
import { askedAt, questionsFromLabels, rightAnswer } from '../../lesson/questions';
import { chooseTool, editPause } from '../../state/teach/pointing';
import { useStage } from '../../state/teach/store';
import { Button } from './action-button';

type Written = Extract<Question, { prompt: string }>;

const NO_CHOICE = { text: '', right: false };
const TITLES = {
  tools: 'Which tools?',
  phase: 'Which phase?',
  next: 'What comes next?',
  point: 'Point at the tool',
  choice: 'With choices',
  place: 'With a place to point at',
};
const BLANKS: Written[] = [
  { kind: 'choice', prompt: '', choices: [NO_CHOICE, NO_CHOICE] },
  { kind: 'place', prompt: '' },
];

const put = (question: Question | undefined, group?: string): void =>
  editPause((pause) => ({ ...pause, question }), group);
const nameOf = (question: Question): string => (question.kind === 'point' ? textOf(question) : question.kind);

function Choices({ question }: { question: Extract<Question, { kind: 'choice' }> }): ReactElement {
  const { choices } = question;
  const change = (changed: typeof choices, group?: string): void => put({ ...question, choices: changed }, group);
  return (
    <>
      {choices.map((choice, index) => (
        <div key={index} className="line">
          <input
            type="checkbox"
            aria-label={`Choice ${index + 1} is right`}
            title="This one is right"
            checked={choice.right}
            onChange={({ target }) => change(choices.with(index, { ...choice, right: target.checked }))}
          />
          <input
            type="text"
            aria-label={`Choice ${index + 1}`}
            placeholder={`Choice ${index + 1}. Tick it if it is right`}
            maxLength={LIMITS.title}
            value={choice.text}
            onChange={({ target }) => change(choices.with(index, { ...choice, text: target.value }), `choice ${index}`)}
          />
          <Button
            title={`Remove choice ${index + 1}`}
            icon={X}
            iconOnly
            run={() => change(choices.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div className="line">
        <Button
          title="Add a choice"
          icon={Plus}
          disabled={choices.length >= LIMITS.choices}
          run={() => change([...choices, NO_CHOICE])}
        />
      </div>
    </>
  );
}

function lackOf({ kind }: Question): string {
  if (kind === 'choice') return 'It is skipped until it has a question, two choices, and a right one ticked.';
  if (kind === 'place') return 'It is skipped until it has a question, and a place that you drag across the picture.';
  return 'It is skipped: the labels here are no longer decided.';
}

export function QuestionEditor({ clip, pause }: { clip: Clip; pause: Pause }): ReactElement {
  const { frame, question } = pause;
  const marking = useStage((state) => state.tool === 'area');
  const fromLabels = questionsFromLabels(clip, frame);
  const asked = askedAt(clip, pause);
  const pick = (name: string): void => {
    put([...fromLabels, ...BLANKS].find((each) => nameOf(each) === name));
    if (marking !== (name === 'place')) chooseTool('area');
  };
  return (
    <>
      <select
        aria-label="Question"
        value={question ? nameOf(question) : ''}
        onChange={({ target }) => pick(target.value)}
      >
        <option value="">No question</option>
        <optgroup label="From decided labels">
          {fromLabels.map((each) => {
            const prompt = askedAt(clip, { frame, question: each })?.prompt;
            return (
              <option key={nameOf(each)} value={nameOf(each)} disabled={!prompt}>
                {prompt ?? `${TITLES[each.kind]} Not decided here`}
              </option>
            );
          })}
          {!fromLabels.some(({ kind }) => kind === 'point') && (
            <option disabled>{TITLES.point}: no box is drawn here</option>
          )}
        </optgroup>
        <optgroup label="Write your own">
          {BLANKS.map(({ kind }) => (
            <option key={kind} value={kind}>
              {TITLES[kind]}
            </option>
          ))}
        </optgroup>
      </select>
      {question && 'prompt' in question && (
        <input
          type="text"
          aria-label="What to ask"
          placeholder={question.kind === 'place' ? 'Point at the cystic duct.' : 'What would you do next?'}
          maxLength={LIMITS.title}
          value={question.prompt}
          onChange={({ target }) => put({ ...question, prompt: target.value }, 'prompt')}
        />
      )}
      {question?.kind === 'choice' && <Choices question={question} />}
      {question?.kind === 'place' && (
        <div className="line">
          <Button title="Mark the right place" icon={SquareDashed} pressed={marking} run={() => chooseTool('area')} />
        </div>
      )}
      {question && (
        <p className={asked ? 'quiet small' : 'lack small'}>
          {asked ? `Answer: ${rightAnswer(asked)}` : lackOf(question)}
        </p>
      )}
    </>
  );
}
