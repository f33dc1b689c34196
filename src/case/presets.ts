import type { Kind, Label, Vocabulary } from './vocabulary';

// Okabe and Ito's colour-blind-safe set, lightened where it would sink into a dark page.
const COLOURS = ['#56b4e9', '#ffb02e', '#1fc999', '#f291d0', '#ff7a45', '#8f8cff', '#f0e442', '#f2f2f2'] as const;

const TOOLS = {
  Grasper: 'Blunt, windowed jaws that hold or retract tissue.',
  Bipolar: 'Coagulating forceps, usually with blue insulation behind the jaws.',
  Hook: 'An L-shaped electrode on a white collar, for dissection.',
  Scissors: 'Two blades, most often on the cystic duct and artery.',
  Clipper: 'A wide applier that closes clips on the duct and artery.',
  Irrigator: 'A steel tube with side holes, for rinsing and suction.',
  SpecimenBag: 'The retrieval bag for the gallbladder, open or closed.',
};

const PHASES = {
  Preparation: 'From entry until dissection starts: placing trocars and exposing the gallbladder.',
  CalotTriangleDissection: 'Freeing the cystic duct and artery, until the clipper comes in.',
  ClippingCutting: 'Clipping and dividing the cystic duct and artery.',
  GallbladderDissection: 'Separating the gallbladder from the liver bed.',
  GallbladderPackaging: 'Putting the gallbladder into the bag.',
  CleaningCoagulation: 'Rinsing, suction and stopping bleeding.',
  GallbladderRetraction: 'Drawing the bag out through a port.',
};

export type CholecystectomyTool = keyof typeof TOOLS;
export const CHOLECYSTECTOMY_TOOLS = Object.keys(TOOLS) as CholecystectomyTool[];
/** In the order of Cholec80's phase numbers. */
export const CHOLECYSTECTOMY_PHASES = Object.keys(PHASES);

/** These two are in the order of CholecT50's numbers. It counts the specimen bag as a target too. */
export const CHOLECYSTECTOMY_ANATOMY =
  'Gallbladder CysticPlate CysticDuct CysticArtery CysticPedicle BloodVessel Fluid AbdominalWallCavity Liver Adhesion Omentum Peritoneum Gut'.split(
    ' ',
  );
export const CHOLECYSTECTOMY_VERBS = 'Grasp Retract Dissect Coagulate Clip Cut Aspirate Irrigate Pack'.split(' ');

// CAT-SG's names.
const CATARACT = {
  tool: `Hydro. Cannula, Visc. Cannula, Cap. Cystotome, Rycroft Cannula, Bonn Forceps, Primary Knife, Ph. Handpiece,
    Lens Injector, I/A Handpiece, Secondary Knife, Micromanipulator, Cap. Forceps, Suture Needle, Needle Holder,
    Charleux Cannula, Vitrectomy Handpiece, Mendez Ring, Marker, Troutman Forceps, Cotton, Iris Hooks, Vannas Scissors`,
  phase: `Idle, Toric Marking, Implant Ejection, Incision, Viscodilatation, Capsulorhexis, Hydrodissection,
    Nucleus Breaking, Phacoemulsification, Vitrectomy, Irrigation/Aspiration, Preparing Implant, Manual Aspiration,
    Implantation, Positioning, OVD Aspiration, Suturing, Sealing Control, Wound Hydratation`,
  anatomy: 'Pupil, Iris, Cornea, Skin, Surgical Tape, Eye Retractors, Hand',
  verb: 'Holding, Activation, Pushing, Pulling, Cutting, Inserting, Retracting',
};

export const colourFor = (index: number): string => COLOURS[index % COLOURS.length] ?? COLOURS[0];

function preset<OfKind extends Kind>(
  kind: OfKind,
  names: readonly string[],
  define = (_: string): string => '',
): Label<OfKind>[] {
  return names.map((name, index) => ({
    id: name.replace(/\W+/g, '-'),
    kind,
    name,
    colour: colourFor(index),
    definition: define(name),
  }));
}

const cataract = <OfKind extends Kind>(kind: OfKind): Label<OfKind>[] => preset(kind, CATARACT[kind].split(/,\s+/));

export const CHOLECYSTECTOMY: readonly Label[] = [
  ...preset(
    'tool',
    CHOLECYSTECTOMY_TOOLS,
    (name) => `${TOOLS[name as CholecystectomyTool]} It counts when half of its tip shows.`,
  ),
  ...preset('phase', CHOLECYSTECTOMY_PHASES, (name) => PHASES[name as keyof typeof PHASES]),
];

export const PRESETS = {
  Cholecystectomy: {
    labels: CHOLECYSTECTOMY,
    terms: [...preset('anatomy', CHOLECYSTECTOMY_ANATOMY), ...preset('verb', CHOLECYSTECTOMY_VERBS)],
  },
  Cataract: {
    labels: [...cataract('tool'), ...cataract('phase')],
    terms: [...cataract('anatomy'), ...cataract('verb')],
  },
} satisfies Record<string, Vocabulary>;
