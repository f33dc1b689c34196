import { useShallow } from 'zustand/react/shallow';
import type { Label } from '../../case/vocabulary';
import { labelsOf, modelLabels } from '../../state/selectors';
import { useApp } from '../../state/store';

export function useModelLabels(): Label[] | undefined {
  const [tools, labels] = useApp(useShallow((state) => [state.model?.tools, labelsOf(state)] as const));
  return tools && modelLabels(tools, labels);
}
