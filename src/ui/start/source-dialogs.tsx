import type { ReactElement } from 'react';
import type { SourceDialog } from '../../state/source-dialogs';
import { ImagesDialog } from './images-dialog';
import { PartsDialog } from './parts-dialog';

export function SourceDialogs({ dialog }: { dialog: SourceDialog }): ReactElement | undefined {
  if (dialog.kind === 'parts') return <PartsDialog {...dialog} />;
  if (dialog.kind === 'images') return <ImagesDialog {...dialog} />;
}
