import type { ReactElement } from 'react';
import { useApp } from '../../state/store';
import { Review } from '../review/review';
import { StartScreen } from '../start/start-screen';
import { Header } from './header';
import { useFileDrop, useKeys } from './input';
import { KeySheet } from './key-sheet';
import { Notices } from './notices';
import './shell.css';

export function App(): ReactElement {
  const current = useApp((state) => state.current);
  const helpShown = useApp((state) => state.helpShown);
  const hovering = useFileDrop();
  useKeys();
  return (
    <>
      <Header />
      {current ? <Review key={current.id} current={current} /> : <StartScreen />}
      <Notices />
      {helpShown && <KeySheet />}
      {hovering && <div className="drop-cover">Drop to open</div>}
    </>
  );
}
