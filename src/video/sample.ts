export interface SampleClip {
  name: string;
  address: string;
  bytes: number;
  sha256: string;
}

/** 32 seconds of Cholec80's operation 15, which the starter model never trained on. */
export const SAMPLE: SampleClip = {
  name: 'VID15_1911.mp4',
  address:
    'https://raw.githubusercontent.com/Moshintha20/CholecT50-and-Cholec80-Task-Phase-Groupings-Dataset/f695dd36e0d67b3f24d76857cfadbae8b9dfbd14/dataset/similarity%20score%20above%200.985/group%2019/VID15_1911_and_VID18_1261_a.mp4',
  bytes: 3_736_077,
  sha256: '013de2da8b1f1378fcada340f0e63cd3e929e7389072edb7634b3d2b8a9a20c6',
};

/** Where `trocar` serves the clip when `TROCAR_DATA` has it, relative to the app. */
export const LOCAL_SAMPLE = `sample/${SAMPLE.name}`;
