import type { ReactElement } from 'react';
import type { CaseSummary } from '../../state/store';
import { findImages, findRecordings } from '../../state/training-data';

/** Ways back to these cases' pictures. Videos are chosen all at once, and folders of images one by one. */
export function FindRecordings({ of }: { of: readonly CaseSummary[] }): ReactElement {
  const images = of.find(({ recording }) => recording.kind === 'images');
  return (
    <>
      {of.some(({ recording }) => recording.kind === 'file') && (
        <button type="button" onClick={findRecordings}>
          Find recordings…
        </button>
      )}
      {images && (
        <button type="button" onClick={() => findImages(images)}>
          Find the images of {images.title}…
        </button>
      )}
    </>
  );
}
