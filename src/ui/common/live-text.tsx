import type { ReactElement } from 'react';
import type { LiveState } from '../../state/store';
import { setText, useFollower } from './follower';

export function LiveText({ of, className }: { of: (live: LiveState) => string; className?: string }): ReactElement {
  return <span className={className} ref={useFollower((span, live) => setText(span, of(live)))} />;
}
