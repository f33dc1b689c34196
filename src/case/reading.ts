export type Point = [x: number, y: number];
export type Area = [left: number, top: number, right: number, bottom: number];

/** What LapTool-Net makes of one frame. Lists follow the model's tools; places are in 0..1 of the displayed picture. */
export interface Reading {
  /** FC1's confidences. */
  scores: number[];
  /** The decision: FC2's, and then the smoother's. */
  present: boolean[];
  /** The model was not trained on this combination of tools. */
  rare: boolean;
  /** The picture is unlike those that it was trained on. */
  unfamiliar: boolean;
  /** The CNN's features, which only the analysis worker sees. */
  pooled?: Float32Array;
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
  /** The smoother did without the seconds before, which are not analysed yet. */
  afresh?: boolean;
}

/** What training needs of a frame, if the CNN is not to change. */
export interface FrameFeatures {
  frame: number;
  pooled: Float32Array;
  black: boolean;
}

/** One recording's features under one CNN. */
export interface FeatureCache {
  /** Those of `frames` that it has. */
  get(frames: readonly number[]): Promise<FrameFeatures[]>;
  keep(features: readonly FrameFeatures[]): Promise<void>;
}
