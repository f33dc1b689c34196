"""Labelled pictures, cut to their content area exactly as the app cuts them."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

TOOLS = ["Grasper", "Bipolar", "Hook", "Scissors", "Clipper", "Irrigator", "SpecimenBag"]
DATA = Path(os.environ.get("TROCAR_DATA", Path(__file__).parents[3] / "shared" / "data"))
KEPT_SIZE = 256
ENDOSCAPES_TOOL = 6

Pixels = NDArray[np.uint8]
Area = tuple[float, float, float, float]
Box = tuple[int, float, float, float, float]


@dataclass
class Example:
    """An RGB picture of the content area, with boxes (tool, x0, y0, x1, y1) in 0..1 of it."""

    pixels: Pixels
    tools: frozenset[int]
    boxes: list[Box] | None
    source: str
    operation: str
    frame: int = 0
    taught: NDArray[np.float32] | None = None
    """A teacher's confidences, which stand in for `tools` as the target."""
    tool_mask: Pixels | None = None
    """Where any tool is, in pictures whose tools are not named."""

    def target(self) -> NDArray[np.float32]:
        return np.isin(range(len(TOOLS)), list(self.tools)).astype(np.float32) if self.taught is None else self.taught


def sample(pixels: Pixels, area: Area, size: int) -> NDArray[np.float32]:
    """Mirrors src/tensor/sample-planes.ts: each output pixel is the mean of four evenly spread ones."""
    taps = (np.arange(2 * size) + 0.5) / (2 * size)
    columns = ((area[0] + taps * (area[2] - area[0])) * pixels.shape[1] + 1e-3).astype(int)
    rows = ((area[1] + taps * (area[3] - area[1])) * pixels.shape[0] + 1e-3).astype(int)
    return np.asarray(cv2.resize(pixels[rows][:, columns].astype(np.float32), (size, size)), np.float32)


def content_area(pixels: Pixels) -> Area:
    """Mirrors src/laptool/content-area.ts; the reference values hold the two together."""
    probe = sample(pixels, (0, 0, 1, 1), 64)
    lit = probe.max(axis=2) > 0.1 * 255
    rising = np.arange(1, 65) / 64
    columns, rows = lit.mean(axis=0) > 0.15, lit.mean(axis=1) > 0.15
    x0, y0, x1, y1 = (
        max(0.7, float(reach.max()))
        for reach in (columns * rising[::-1], rows * rising[::-1], columns * rising, rows * rising)
    )
    return 1 - x0, 1 - y0, x1, y1


def make_example(bgr: Pixels, tools: list[str], boxes: list | None, source: str, operation: str) -> Example:
    x0, y0, x1, y1 = content_area(bgr)
    pixels = sample(bgr, (x0, y0, x1, y1), KEPT_SIZE)[:, :, ::-1].round().astype(np.uint8, order="C")
    w, h = x1 - x0, y1 - y0
    moved = boxes and [
        (TOOLS.index(t), (a - x0) / w, (b - y0) / h, (c - x0) / w, (d - y0) / h) for t, a, b, c, d in boxes
    ]
    return Example(pixels, frozenset(map(TOOLS.index, tools)), moved, source, operation)


def stills(folder: Path, split: str) -> Iterator[Example]:
    """The labelled rows of one split of a folder's index.jsonl."""
    for line in (folder / "index.jsonl").read_text().splitlines():
        row = json.loads(line)
        if row["split"] == split and row["tools"] is not None:
            bgr = np.asarray(cv2.imread(str(folder / row["path"])))
            example = make_example(bgr, row["tools"], row["boxes"], row["set"], row["operation"])
            yield replace(example, frame=row.get("frame", 0))


def unnamed_tools() -> list[Example]:
    """Endoscapes: fifty other operations, with tools outlined and not named."""
    rows = [json.loads(line) for line in (DATA / "frames" / "index.jsonl").read_text().splitlines()]
    examples = []
    for row in rows:
        if row["set"] == "endoscapes" and row["split"] == "train":
            bgr, mask = (np.asarray(cv2.imread(str(DATA / "frames" / row[part]))) for part in ("path", "mask"))
            outlined = sample((mask == ENDOSCAPES_TOOL).astype(np.uint8), content_area(bgr), KEPT_SIZE)[:, :, 0] > 0
            example = make_example(bgr, [], None, row["set"], row["set"])
            examples.append(replace(example, tool_mask=outlined.astype(np.uint8)))
    return examples


def training_clips() -> Iterator[Example]:
    """Every fifth frame of the training clips that is labelled, or lies between two equal labels."""
    operations = json.loads((DATA / "splits.json").read_text())["frames"]["train"]
    for clip in sorted((DATA / "clips").glob("*.mp4")):
        operation = int(clip.name[3:5])
        if operation not in operations:
            continue
        labels = np.loadtxt(clip.with_name(f"{clip.stem}-tool.txt"), skiprows=1)[:, 1:]
        video = cv2.VideoCapture(str(clip))
        for frame in range(25 * (len(labels) - 1) + 1):
            bgr = np.asarray(video.read()[1], np.uint8)
            before, after = labels[frame // 25], labels[-(-frame // 25)]
            if frame % 5 == 0 and (before == after).all():
                tools = [TOOLS[tool] for tool in np.flatnonzero(before)]
                yield make_example(bgr, tools, None, "clips", f"cholec80-{operation}")


def training_examples(drawn: Path | None) -> list[Example]:
    return [*stills(DATA / "frames", "train"), *training_clips(), *(stills(drawn, "train") if drawn else [])]


def validation_examples() -> list[Example]:
    """Only the sets with official labels."""
    return [example for example in stills(DATA / "frames", "val") if example.source in ("boxed", "whole")]
