"""Made-up scenes in which only a tool's tip says that it is there: not the tissue, a seam, or any long bright thing."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from frames import KEPT_SIZE, TOOLS, Area, Example, Pixels

TIP_MARGIN = 0.08


def sampling_odds(examples: list[Example]) -> np.ndarray:
    """Rare combinations and short operations come up more often; drawn pictures get a fixed 6%."""
    counts = Counter((example.tools, example.operation) for example in examples)
    odds = np.array([max(8, counts[example.tools, example.operation]) ** -0.5 for example in examples])
    drawn = np.array([example.source == "drawn" for example in examples])
    odds[drawn] = odds[~drawn].sum() * 0.064 / max(1, drawn.sum())
    return odds / odds.sum()


def filled(areas: list[Area], margin: float) -> Pixels:
    mask = np.zeros((KEPT_SIZE, KEPT_SIZE), np.uint8)
    for x0, y0, x1, y1 in areas:
        a, b, c, d = (max(0, round(edge * KEPT_SIZE)) for edge in (x0 - margin, y0 - margin, x1 + margin, y1 + margin))
        mask[b:d, a:c] = 1
    return mask


def blend(over: Pixels, under: Pixels, mask: np.ndarray, softness: int) -> Pixels:
    soft = cv2.blur(mask.astype(np.float32), (softness, softness))
    return np.asarray(cv2.blendLinear(over, under, soft, 1 - soft), np.uint8)


def tool_places(example: Example) -> Pixels | None:
    """Where the tools are, if that is known for all of them."""
    if example.tool_mask is not None or example.source == "drawn":
        return example.tool_mask
    boxes = example.boxes or []
    return filled([box[1:] for box in boxes], 0.04) if {box[0] for box in boxes} == example.tools else None


def tool_free_crop(example: Example, rng: Generator) -> Example | None:
    places = tool_places(example)
    for _ in range(12 if places is not None else 0):
        width, height = (rng.uniform(0.45, 0.8, 2) * KEPT_SIZE).astype(int)
        x, y = rng.integers(KEPT_SIZE - width), rng.integers(KEPT_SIZE - height)
        if places is not None and not places[y : y + height, x : x + width].any():
            crop = example.pixels[y : y + height, x : x + width]
            pixels = np.array(cv2.resize(crop, (KEPT_SIZE, KEPT_SIZE)), np.uint8)
            if rng.random() < 0.6:
                lens = np.zeros((KEPT_SIZE, KEPT_SIZE), np.uint8)
                cv2.ellipse(
                    lens, (128, 128), (int(rng.uniform(124, 140)), int(rng.uniform(135, 230))), 0, 0, 360, 1, -1
                )
                pixels *= lens[:, :, None]
            return Example(pixels, frozenset(), [], example.source, example.operation)
    return None


def cover_tool(host: Example, tissue: Example, rng: Generator) -> Example:
    """The same scene with tissue over one kind of tool, or over all where they are not named."""
    if host.tool_mask is not None:
        mask = cv2.dilate(host.tool_mask, np.ones((21, 21), np.uint8))
        return Example(blend(tissue.pixels, host.pixels, mask, 15), frozenset(), [], host.source, host.operation)
    if not host.boxes:
        return host
    tool = host.boxes[rng.integers(len(host.boxes))][0]
    kept = [box for box in host.boxes if box[0] != tool]
    mask = filled([box[1:] for box in host.boxes if box[0] == tool], TIP_MARGIN)
    if (mask & filled([box[1:] for box in kept], -0.02)).any():
        return host
    taught = host.target() * (np.arange(len(TOOLS)) != tool)
    pixels = blend(tissue.pixels, host.pixels, mask, 25)
    return replace(host, pixels=pixels, tools=host.tools - {tool}, boxes=kept, taught=taught)


def paste_tool(host: Example, donor: Example, rng: Generator) -> Example:
    """Blends a boxed tool into a picture whose own tools stay in view."""
    if not donor.boxes or (host.boxes is None and host.tools):
        return host
    tool, x0, y0, x1, y1 = donor.boxes[rng.integers(len(donor.boxes))]
    mask = filled([(x0, y0, x1, y1)], TIP_MARGIN)
    for box in (host.boxes or []) + [box for box in donor.boxes if box[0] != tool]:
        other = filled([box[1:]], 0)
        if (other & mask).sum() > 0.2 * other.sum():
            return host
    return replace(
        host,
        pixels=blend(donor.pixels, host.pixels, mask, 25),
        tools=host.tools | {tool},
        boxes=[*(host.boxes or []), (tool, x0, y0, x1, y1)],
        taught=np.maximum(host.target(), np.arange(len(TOOLS)) == tool),
    )


def add_clutter(host: Example, rng: Generator) -> Example:
    """Something curved that is no tool, as thread, a needle, a drain or a band of tissue is. It hides no tip."""
    places = tool_places(host)
    if places is None:
        return host
    along = np.linspace(0, 1, 24)[:, None]
    start, bend, end = rng.uniform(-0.3, 1.3, (3, 2)) * KEPT_SIZE
    line = ((1 - along) ** 2 * start + 2 * along * (1 - along) * bend + along**2 * end).astype(np.int32)
    width = int(np.exp(rng.uniform(0.3, 3.7)))
    mask = np.zeros_like(places)
    cv2.polylines(mask, [line], False, (1,), width)
    roundness = np.sqrt(np.minimum(1, cv2.distanceTransform(mask, cv2.DIST_L2, 3) / (width / 2)))
    light = cv2.resize(rng.uniform(0.6, 1.1, (4, 4)).astype(np.float32), mask.shape) * (0.45 + 0.55 * roundness)
    colour = rng.uniform(30, 330) * np.exp(rng.normal(0, 0.1, 3))
    painted = np.minimum(255, light[:, :, None] * colour).astype(np.uint8)
    opacity = mask * (1 - places) * (host.pixels.max(axis=2) > 12) * min(1, rng.uniform(0.4, 1.6))
    return replace(host, pixels=blend(painted, host.pixels, opacity, 3))


class Scenes:
    """Draws training pictures: real ones, and ones put together from them."""

    def __init__(self, labelled: list[Example], unnamed: list[Example]) -> None:
        self.hosts = labelled + [example for example in unnamed if example.taught is not None]
        self.donors = [example for example in labelled if example.boxes and example.source in ("boxed", "small")]
        self.unnamed = unnamed
        self.host_odds, self.donor_odds = sampling_odds(self.hosts).cumsum(), sampling_odds(self.donors).cumsum()

    def donor(self, rng: Generator) -> Example:
        return self.donors[self.donor_odds.searchsorted(rng.random())]

    def elsewhere(self, rng: Generator) -> Example:
        return self.unnamed[rng.integers(len(self.unnamed))] if rng.random() < 0.5 else self.donor(rng)

    def tissue(self, rng: Generator) -> Example:
        while (crop := tool_free_crop(self.elsewhere(rng), rng)) is None:
            pass
        return crop

    def draw(self, rng: Generator) -> Example:
        scene = self.hosts[self.host_odds.searchsorted(rng.random())]
        kind = rng.random()
        if kind < 0.1:
            scene = self.tissue(rng)
        elif kind < 0.25:
            scene = cover_tool(self.elsewhere(rng), self.tissue(rng), rng)
        if rng.random() < 0.55:
            scene = paste_tool(scene, self.donor(rng), rng)
        return add_clutter(scene, rng) if rng.random() < (0.15 if scene.tools else 0.4) else scene
