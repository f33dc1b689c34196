import type { ReactElement } from 'react';

export function TeachScreen(): ReactElement {
  return <main className="teach" />;
}
