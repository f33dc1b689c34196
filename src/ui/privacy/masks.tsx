import { Plus, X } from 'lucide-react';
import { type CSSProperties, type ReactElement, useState } from 'react';
import type { Mask } from '../../case/document';
import { putMask, removeMask } from '../../case/document-edits';
import type { Area, Point } from '../../case/reading';
import { areaOfMask } from '../../privacy/concealment';
import { edit } from '../../state/saving';
import { type OpenCase, useApp } from '../../state/store';
import { BlobImage } from '../common/blob-image';
import { placed, pointOf, spanning } from '../common/boxes';
import { hasRoom, SIDES, SideFields } from '../common/side-fields';

// Where a name most often stands.
const FIRST_PLACE: Area = [0, 0, 0.4, 0.1];

function addMask([left, top, right, bottom]: Area): void {
  edit('Add a mask', (document) => putMask(document, { id: crypto.randomUUID(), left, top, right, bottom }));
}

function moveMask({ id }: Mask, [left, top, right, bottom]: Area): boolean {
  return edit('Resize a mask', (document) => putMask(document, { id, left, top, right, bottom }));
}

/** A picture as it would leave. A drag across it adds a mask. */
export function MaskablePicture({ current, image }: { current: OpenCase; image?: Blob }): ReactElement {
  const masks = useApp((state) => state.history.document.masks);
  const readOnly = useApp((state) => state.readOnly);
  const [drag, setDrag] = useState<{ from: Point; area?: Area }>();
  return (
    <div
      className="maskable"
      style={{ '--aspect': current.width / current.height } as CSSProperties}
      onPointerDown={(event) => {
        if (event.button !== 0 || readOnly) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDrag({ from: pointOf(event) });
      }}
      onPointerMove={(event) => drag && setDrag({ ...drag, area: spanning(drag.from)(pointOf(event)) })}
      onPointerUp={() => drag?.area && hasRoom(drag.area) && addMask(drag.area)}
      onLostPointerCapture={() => setDrag(undefined)}
    >
      {image && <BlobImage image={image} />}
      {masks.map((mask, index) => (
        <span key={mask.id} className="mask" style={placed(areaOfMask(mask))}>
          {index + 1}
        </span>
      ))}
      {drag?.area && <span className="mask" style={placed(drag.area)} />}
    </div>
  );
}

export function MaskList(): ReactElement {
  const masks = useApp((state) => state.history.document.masks);
  const readOnly = useApp((state) => state.readOnly);
  return (
    <fieldset className="masks" disabled={readOnly}>
      <legend>Masks</legend>
      <p className="quiet small">
        Drag across any writing in the picture. A mask is kept with the case, and is black in every frame that leaves.
      </p>
      {masks.length > 0 && (
        <div className="mask-row quiet small" aria-hidden="true">
          <span />
          {SIDES.map((side) => (
            <span key={side}>{side} %</span>
          ))}
        </div>
      )}
      {masks.map((mask, index) => (
        <div key={mask.id} className="mask-row">
          {index + 1}
          <SideFields name={`Mask ${index + 1}`} area={areaOfMask(mask)} change={(to) => moveMask(mask, to)} />
          <button
            type="button"
            className="icon"
            aria-label={`Remove mask ${index + 1}`}
            onClick={() => edit('Remove a mask', (document) => removeMask(document, mask.id))}
          >
            <X size={14} />
          </button>
        </div>
      ))}
      <button type="button" className="worded" onClick={() => addMask(FIRST_PLACE)}>
        <Plus size={16} />
        Add a mask
      </button>
    </fieldset>
  );
}
