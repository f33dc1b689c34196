import type { ReactElement } from 'react';
import { useApp } from '../../state/store';
import { Review } from '../review/review';
import { StartScreen } from '../start/start-screen';
import { TrainScreen } from '../train/train-screen';
import { Dialogs } from './dialogs';
import { Header } from './header';
import { useFileDrop, useKeys } from './input';
import { Notices } from './notices';
import './shell.css';

export function App(): ReactElement {
  const current = useApp((state) => state.current);
  const onTrain = useApp((state) => state.onTrain);
  const hovering = useFileDrop();
  useKeys();
  return (
    <>
      <Header />
      {onTrain ? <TrainScreen /> : current ? <Review key={current.visit} current={current} /> : <StartScreen />}
      <Notices />
      <Dialogs />
      {hovering && <div className="drop-cover">Drop to open</div>}
    </>
  );
}
