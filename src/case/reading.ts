export type Point = [x: number, y: number];
export type Area = [left: number, top: number, right: number, bottom: number];

/** What LapTool-Net makes of one frame. Lists follow the model's tools; places are in 0..1 of the displayed picture. */
export interface Reading {
  /** FC1's confidences. */
  scores: number[];
  /** FC2's decision. */
  present: boolean[];
  peaks: Point[];
  /** The content area, which the maps cover. */
  area: Area;
  /** Each tool's map, as a square of alpha, one below the other. Its receiver closes it. */
  maps?: ImageBitmap;
}

export interface FrameReading extends Reading {
  frame: number;
  /** Some of the window's earlier frames were skipped to keep up. */
  provisional: boolean;
}
