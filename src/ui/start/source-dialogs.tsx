import type { ReactElement } from 'react';
import { at } from '../../case/arrays';
import type { SourceDialog } from '../../state/source-dialogs';
import { LiveScreen } from '../live/live-screen';
import { ImagesDialog } from './images-dialog';
import { keyOf, PartsDialog } from './parts-dialog';

export function SourceDialogs({ dialog }: { dialog: SourceDialog }): ReactElement {
  // Other files can be dropped while one of these is open.
  if (dialog.kind === 'parts') return <PartsDialog key={dialog.picked.map(keyOf).join()} {...dialog} />;
  if (dialog.kind === 'images') return <ImagesDialog key={keyOf({ file: at(dialog.series, 0) })} {...dialog} />;
  return <LiveScreen />;
}
