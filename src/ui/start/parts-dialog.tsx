import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { at } from '../../case/arrays';
import { clockTime } from '../../case/wording';
import { naturalOrder } from '../../formats/data-folder';
import type { Picked } from '../../state/cases';
import { askForPicked } from '../../state/files';
import type { SourceDialog } from '../../state/source-dialogs';
import { byteSize, dateAndTime } from '../common/format';
import { closeDialog, Modal } from '../common/modal';

export const keyOf = ({ file }: Picked): string => `${file.name} ${file.size} ${file.lastModified}`;

export function PartsDialog({ picked, held, done }: SourceDialog & { kind: 'parts' }): ReactElement {
  const [order, setOrder] = useState(picked);
  const [dragged, setDragged] = useState<Picked>();
  const move = (part: Picked, to: number): void => {
    if (to >= 0 && to < order.length) setOrder(order.filter((other) => other !== part).toSpliced(to, 0, part));
  };
  const add = (more: Picked[]): void =>
    setOrder((now) => [
      ...now,
      ...more
        .filter((part) => !now.map(keyOf).includes(keyOf(part)))
        .sort((a, b) => naturalOrder(a.file.name, b.file.name)),
    ]);
  const isChanged = order.some((part, place) => part !== picked[place]);
  return (
    <Modal title={held ? 'Files of this case' : 'Several files, one case'}>
      <p className="quiet">
        {held
          ? 'Labels, notes and graphs move with their pictures. Undo starts afresh, and the model analyses the case again.'
          : 'They will play one after another, in this order. If they are different operations, open them one at a time.'}
      </p>
      <ol className="parts">
        {order.map((part, place) => {
          const { name, size, lastModified } = part.file;
          const seconds = held?.get(part);
          const actions = [
            { title: 'Earlier', Icon: ArrowUp, off: place === 0, run: () => move(part, place - 1) },
            { title: 'Later', Icon: ArrowDown, off: place === order.length - 1, run: () => move(part, place + 1) },
            {
              title: 'Leave out',
              Icon: X,
              off: order.length === 1 || seconds !== undefined,
              run: () => setOrder(order.toSpliced(place, 1)),
            },
          ];
          return (
            <li
              key={keyOf(part)}
              draggable
              onDragStart={() => setDragged(part)}
              onDragEnd={() => setDragged(undefined)}
              onDragOver={(event) => event.preventDefault()}
              onDragEnter={() => dragged && move(dragged, place)}
            >
              <span className="quiet">{place + 1}</span>
              <span className="words">
                {name}
                <span className="quiet small">
                  {seconds !== undefined && `${clockTime(seconds)} · `}
                  {byteSize(size)} · {dateAndTime(lastModified)}
                </span>
              </span>
              {actions.map(({ title, Icon, off, run }) => (
                // Not `disabled`, which would drop the focus when a file reaches the end.
                <button
                  type="button"
                  key={title}
                  className="icon"
                  title={title}
                  aria-label={`${title}: ${name}`}
                  aria-disabled={off}
                  onClick={() => off || run()}
                >
                  <Icon size={16} />
                </button>
              ))}
            </li>
          );
        })}
      </ol>
      <div className="actions">
        <span>
          <button type="button" onClick={() => askForPicked(add)}>
            Add files…
          </button>
        </span>
        <button
          type="button"
          className="primary"
          data-first
          disabled={held && !isChanged}
          onClick={() => {
            closeDialog();
            done(order);
          }}
        >
          {held ? 'Apply' : order.length > 1 ? 'Open as one case' : `Open ${at(order, 0).file.name}`}
        </button>
      </div>
    </Modal>
  );
}
