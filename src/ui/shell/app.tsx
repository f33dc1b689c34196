import type { ReactElement } from 'react';
import { useApp } from '../../state/store';
import { PairScreen } from '../pair/pair-screen';
import { Review } from '../review/review';
import { StartScreen } from '../start/start-screen';
import { TeachScreen } from '../teach/teach-screen';
import { TrainScreen } from '../train/train-screen';
import { Dialogs } from './dialogs';
import { Header } from './header';
import { useFileDrop, useKeys } from './input';
import { Notices } from './notices';
import './shell.css';

const COVERS = { pair: PairScreen, teach: TeachScreen, train: TrainScreen };

export function App(): ReactElement {
  const current = useApp((state) => state.current);
  const Cover = useApp((state) => state.cover && COVERS[state.cover]);
  const hovering = useFileDrop();
  useKeys();
  return (
    <>
      <Header />
      {Cover ? <Cover /> : current ? <Review key={current.visit} current={current} /> : <StartScreen />}
      <Notices />
      <Dialogs />
      {hovering && <div className="drop-cover">Drop to open</div>}
    </>
  );
}
