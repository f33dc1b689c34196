/** A folder of label files with no recordings, as ProtoFlow learns from. */
import { messageOf } from '../case/errors';
import { type Operation, operationOf } from '../case/scenes';
import { caseFromFiles } from './convert';
import { caseNameOf, type Entry, entriesNamed, labelGroups, naturalOrder } from './data-folder';
import { LABEL_FILE, readLabelFile } from './read';

export type TitledOperation = Operation & { title: string };

/** The cases that have phases, and tools or graphs too. What is left out is named in `remarks`. */
export async function readOperations(
  entries: readonly Entry<Blob>[],
  progressed: (share: number) => unknown = () => {},
): Promise<{ operations: TitledOperation[]; remarks: string[] }> {
  const sorted = entriesNamed(entries, LABEL_FILE).sort((a, b) => naturalOrder(a.path, b.path));
  const groups = [...labelGroups(sorted, ({ path }) => path).values()];
  const [operations, remarks] = [[] as TitledOperation[], [] as string[]];
  for (const [index, group] of groups.entries()) {
    const title = caseNameOf(group[0]?.path ?? '');
    try {
      const files = await Promise.all(group.map(({ file, path }) => readLabelFile(file, path)));
      const operation = operationOf(caseFromFiles(files, {}).sheet);
      if (operation.phases.some((phase, second) => phase && operation.scenes[second]))
        operations.push({ ...operation, title });
      else remarks.push(`${title} is left out, since it has no phases beside its tools or graphs.`);
    } catch (error) {
      remarks.push(`${title} is left out. ${messageOf(error)}`);
    }
    await progressed((index + 1) / groups.length);
  }
  if (operations.length === 0)
    throw new Error(
      `That folder has no case with phases and tools or scene graphs. It needs files such as VID01.json, or video01-tool.txt with video01-phase.txt. ${remarks[0] ?? ''}`.trim(),
    );
  return { operations, remarks };
}
