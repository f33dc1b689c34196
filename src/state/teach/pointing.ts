/** Drawing, zooming and pointing on the stage, by mouse, finger or keys. Points come in 0..1 of the stage. */
import { at } from '../../case/arrays';
import type { Area, Point } from '../../case/reading';
import { changePause, pauseAt, removePause } from '../../lesson/edits';
import type { Pause } from '../../lesson/lesson';
import { editClip } from './lessons';
import { pause } from './projector';
import { answer, openQuestion, rejoin } from './showing';
import { clipOf, type StageState, useStage, useTeach } from './store';

const SCALES = [1, 2, 4];
const KEY_STEP = 0.025;
// Of the picture. A click for a question's place stands for a square this far about it.
const [LEAST_MOVE, CLICK_REACH] = [0.003, 0.07];

const stage = useStage.getState;
const each = (change: (axis: 0 | 1) => number): Point =>
  ([0, 1] as const).map((axis) => Number(Math.max(0, Math.min(1, change(axis))).toFixed(4))) as Point;

function inPicture(point: Point): Point {
  const { scale, centre } = stage().zoom;
  return each((axis) => centre[axis] + (point[axis] - centre[axis]) / scale);
}

export function areaOfDrag(points: readonly Point[]): Area {
  const [from, to] = [at(points, 0), at(points, points.length - 1)];
  const reach = Math.hypot(to[0] - from[0], to[1] - from[1]) < CLICK_REACH / 2 ? CLICK_REACH : 0;
  return [
    ...each((axis) => Math.min(from[axis], to[axis]) - reach),
    ...each((axis) => Math.max(from[axis], to[axis]) + reach),
  ];
}

/** Of the frame on the stage. It makes the pause point if there is none. */
export function editPause(change: (pause: Pause) => Pause, group?: string): void {
  pause();
  const { frame } = stage();
  editClip((clip) => changePause(clip, frame, change), group && `${frame} ${group}`);
}

export function chooseTool(tool: StageState['tool']): void {
  pause();
  useStage.setState((state) => ({ tool: state.tool === tool ? undefined : tool, draft: undefined }));
}

export function press(point: Point): void {
  useStage.setState(({ cursor }) => ({ cursor: { ...cursor, point } }));
  if (stage().tool) {
    pause();
    useStage.setState({ draft: [inPicture(point)] });
  } else if (openQuestion()?.areas) answer({ chosen: [], point: inPicture(point) });
}

/** With no tool, a drag moves a zoomed picture along. */
export function moveTo(point: Point, isDragged: boolean, byKeys = false): void {
  const { draft, tool, zoom, cursor } = stage();
  useStage.setState({ cursor: { point, byKeys } });
  if (draft) {
    const [last, here] = [at(draft, draft.length - 1), inPicture(point)];
    if (Math.hypot(here[0] - last[0], here[1] - last[1]) >= LEAST_MOVE / zoom.scale)
      useStage.setState({ draft: tool === 'pen' ? [...draft, here] : [at(draft, 0), here] });
  } else if (!tool && zoom.scale > 1 && (isDragged || byKeys)) {
    const dragged = each((axis) => zoom.centre[axis] - (point[axis] - cursor.point[axis]) / (zoom.scale - 1));
    useStage.setState({ zoom: { ...zoom, centre: byKeys ? point : dragged } });
  }
}

export function release(): void {
  const { draft: points, tool } = stage();
  useStage.setState({ draft: undefined });
  if (!points || !tool || (tool === 'arrow' && points.length < 2)) return;
  if (tool === 'area') {
    const area = areaOfDrag(points);
    editPause((each) => (each.question?.kind === 'place' ? { ...each, question: { ...each.question, area } } : each));
    useStage.setState({ tool: undefined });
    return;
  }
  editPause((each) => ({ ...each, marks: [...each.marks, { kind: tool, points }] }));
  rejoin();
}

export function nudge(across: number, down: number): void {
  // Or Enter would press the button that has the focus, and not the picture.
  (document.activeElement as HTMLElement | null)?.blur();
  const { point } = stage().cursor;
  moveTo(
    each((axis) => point[axis] + KEY_STEP * (axis ? down : across)),
    false,
    true,
  );
}

/** Enter presses at the cursor, and then releases. Says whether there was anything to point with. */
export function pressByKey(): boolean {
  const { draft, tool, cursor } = stage();
  if (!tool && !openQuestion()?.areas) return false;
  useStage.setState({ cursor: { ...cursor, byKeys: true } });
  if (draft) release();
  else press(cursor.point);
  return true;
}

/** A pause point that was there only for its drawings goes with them. */
export function eraseMarks(): void {
  const [clip, { frame }] = [clipOf(useTeach.getState()), stage()];
  const found = clip && pauseAt(clip, frame);
  if (!found?.marks.length) return;
  if (found.question || found.reveal || useTeach.getState().show) editPause((each) => ({ ...each, marks: [] }));
  else editClip((each) => removePause(each, frame));
}

export function zoomTo(scale: number, centre = stage().cursor.point): void {
  useStage.setState({ zoom: { scale: Math.max(1, Math.min(Math.max(...SCALES), scale)), centre } });
}

export function cycleZoom(centre?: Point): void {
  const { scale, centre: before } = stage().zoom;
  zoomTo(SCALES.find((each) => each > scale) ?? 1, scale > 1 ? before : centre);
}
