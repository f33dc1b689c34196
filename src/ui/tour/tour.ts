import { openPractice } from '../../state/cases';
import { report } from '../../state/notices';
import { showReviewTab } from '../../state/review/commands';
import { showFrame } from '../../state/review/moments';
import { useApp } from '../../state/store';

/** Of the practice case, with two tools at work. */
const BUSY_FRAME = 150;

const STEPS = [
  [
    '.stage',
    'Tools, and where',
    'This case is drawn, so no patient is in it. Each tool is named, over a heat map of where the model sees it.',
  ],
  [
    '.timeline',
    'The whole case',
    "It fills in as Trocar analyses. Hatched marks are the model's proposals, and solid ones are a person's decisions.",
  ],
  [
    '.overview > .panel',
    'What happened',
    'Click a chapter or a key moment to play it. Safety has the Critical View of Safety, and Reasons shows why the model says each phase.',
  ],
  [
    '.review-actions',
    'Take it with you',
    'See its figures, save a summary that prints, or set it beside another case.',
  ],
  [
    '.header .screens',
    'Three more screens',
    'Annotate corrects the labels, Teach makes lessons from your cases, and Train has the model learn from you.',
  ],
  [
    '.header [aria-label="Open a recording"]',
    'Now your own',
    'Open a recording here, or drop it on the page. It never leaves this computer. Space plays, and ? lists the keys.',
  ],
] as const;

async function showSteps(): Promise<void> {
  const [{ driver }] = await Promise.all([import('driver.js'), import('./tour.css'), openPractice()]);
  if (useApp.getState().current?.source.kind !== 'practice') return;
  showReviewTab('overview');
  showFrame(BUSY_FRAME);
  await new Promise(requestAnimationFrame);
  const tour = driver({
    steps: STEPS.map(([element, title, description]) => ({ element, popover: { title, description } })),
    showProgress: true,
    stagePadding: 0,
    overlayOpacity: 0.55,
    nextBtnText: 'Next',
    prevBtnText: 'Back',
    onPopoverRender: ({ nextButton }) => setTimeout(() => nextButton.focus()),
    onDestroyed: () => stopWatching(),
  });
  // What it points at is gone once another screen shows.
  const stopWatching = useApp.subscribe(({ current, screen, cover, dialog }) => {
    if (current?.source.kind !== 'practice' || screen !== 'review' || cover || dialog) tour.destroy();
  });
  tour.drive();
}

export const startTour = (): Promise<void> => showSteps().catch(report);
