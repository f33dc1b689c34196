import { Check, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Answer, type Asked, isRight, rightAnswer } from '../../lesson/questions';
import { choose, handIn, next } from '../../state/teach/showing';
import { Button } from './action-button';

const LONGEST_REPEATED = 40;

function feedbackOf(asked: Asked, given: Answer | null): string {
  const text = rightAnswer(asked);
  const said = text.length > LONGEST_REPEATED ? 'The answer is ticked.' : `The answer: ${text}.`;
  const answer = asked.areas ? 'It is the outlined place.' : said;
  return !given ? answer : isRight(asked, given) ? 'Right.' : `Not quite. ${answer}`;
}

interface Props {
  asked: Asked;
  ticked: readonly number[];
  given: Answer | null | undefined;
}

export function QuestionCard({ asked, ticked, given }: Props): ReactElement {
  const isOpen = given === undefined;
  const chosen = given?.chosen ?? ticked;
  const advice = asked.areas
    ? 'Click or tap the place. By keys: Shift and the arrows, then Enter.'
    : asked.several && 'Pick all that apply.';
  return (
    <section className="quiz" aria-label="Question">
      <h2>{asked.prompt}</h2>
      <div className="answers">
        {asked.choices.map(({ text, right }, index) => (
          <button
            type="button"
            key={index}
            aria-pressed={chosen.includes(index)}
            aria-disabled={!isOpen}
            data-verdict={isOpen ? undefined : right ? 'right' : chosen.includes(index) ? 'wrong' : 'other'}
            onClick={() => choose(index)}
          >
            <kbd>{index + 1}</kbd>
            <span>{text}</span>
            {!isOpen && (right ? <Check /> : chosen.includes(index) && <X />)}
          </button>
        ))}
      </div>
      <p
        role="status"
        className={isOpen ? 'quiet advice' : 'feedback'}
        data-right={given ? isRight(asked, given) : undefined}
      >
        {isOpen ? advice : feedbackOf(asked, given)}
      </p>
      {isOpen ? (
        asked.several && <Button title="Check" primary run={handIn} />
      ) : (
        <Button title="Go on" primary run={next} />
      )}
    </section>
  );
}
