import type { ReactElement } from 'react';
import { useApp } from '../../state/store';
import { NoteDialog } from '../annotate/notes';
import { SetsDialog } from '../annotate/sets-dialog';
import { VocabularyDialog } from '../annotate/vocabulary-dialog';
import { ExportDialog } from '../exchange/export-dialog';
import { ImportDialog } from '../exchange/import-dialog';
import { AlikeDialog } from '../overview/alike-dialog';
import { FiguresDialog } from '../overview/figures-dialog';
import { SummaryDialog } from '../overview/summary-dialog';
import { PairDialog } from '../pair/pair-dialog';
import { Gallery } from '../phases/gallery';
import { MapDialog } from '../phases/map';
import { MasksDialog } from '../privacy/masks-dialog';
import { PictureDialog } from '../privacy/picture-dialog';
import { FindVideoDialog } from '../start/library';
import { SourceDialogs } from '../start/source-dialogs';
import { KeySheet } from './key-sheet';
import { Palette } from './palette';

export function Dialogs(): ReactElement | undefined {
  const dialog = useApp((state) => state.dialog);
  const current = useApp((state) => state.current);
  const phaseModel = useApp((state) => state.phaseModel);
  switch (dialog?.kind) {
    case 'keys':
      return <KeySheet />;
    case 'palette':
      return <Palette />;
    case 'vocabulary':
      return <VocabularyDialog />;
    case 'sets':
      return <SetsDialog />;
    case 'note':
      return <NoteDialog note={dialog.note} />;
    case 'find video':
      return <FindVideoDialog summary={dialog.summary} />;
    case 'parts':
    case 'images':
    case 'live':
      return <SourceDialogs dialog={dialog} />;
    case 'prototypes':
      return phaseModel && <Gallery model={phaseModel} />;
    case 'map':
      return phaseModel && <MapDialog model={phaseModel} />;
    case 'export':
      return current && <ExportDialog current={current} />;
    case 'pictures':
      return (
        current && <PictureDialog current={current} target={dialog.target} includeProposals={dialog.includeProposals} />
      );
    case 'figures':
      return current && <FiguresDialog current={current} />;
    case 'summary':
      return current && <SummaryDialog current={current} />;
    case 'alike':
      return current && <AlikeDialog current={current} />;
    case 'pair':
      return current && <PairDialog current={current} />;
    case 'masks':
      return current && <MasksDialog current={current} />;
    case 'import':
      return (
        current && (
          <ImportDialog key={dialog.files.map(({ name }) => name).join()} current={current} files={dialog.files} />
        )
      );
  }
}
