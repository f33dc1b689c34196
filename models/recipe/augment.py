"""Training views: other framings, other cameras, and tools moved between operations."""

import cv2
import numpy as np
from numpy.typing import NDArray

from frames import KEPT_SIZE, TOOLS, Example

SIZE = 224
GRID = SIZE // 32
Floats = NDArray[np.float32]


def paste_tool(host: Example, donor: Example, rng: np.random.Generator) -> Example:
    """Blends a boxed tool into a picture whose own tools stay in view, so backgrounds say nothing."""
    if not donor.boxes or (host.boxes is None and host.tools):
        return host
    tool, x0, y0, x1, y1 = donor.boxes[rng.integers(len(donor.boxes))]
    left, top, right, bottom = x0 - 0.08, y0 - 0.08, x1 + 0.08, y1 + 0.08
    others = (host.boxes or []) + [box for box in donor.boxes if box[0] != tool]
    for _, a, b, c, d in others:
        overlap = max(0, min(c, right) - max(a, left)) * max(0, min(d, bottom) - max(b, top))
        if overlap > 0.2 * (c - a) * (d - b):
            return host
    mask = np.zeros((KEPT_SIZE, KEPT_SIZE), np.float32)
    a, b, c, d = (max(0, round(edge * KEPT_SIZE)) for edge in (left, top, right, bottom))
    mask[b:d, a:c] = 1
    soft = cv2.blur(mask, (25, 25))
    pixels = np.asarray(cv2.blendLinear(donor.pixels, host.pixels, soft, 1 - soft), np.uint8)
    boxes = [*(host.boxes or []), (tool, x0, y0, x1, y1)]
    return Example(pixels, host.tools | {tool}, boxes, host.source, host.operation)


def random_framing(rng: np.random.Generator) -> NDArray[np.float64]:
    """An affine map from 0..1 of the picture to 0..1 of the view."""
    angle = rng.normal(0, 0.25) + (rng.random() < 0.25) * rng.integers(4) * np.pi / 2
    scale = np.exp(rng.uniform(-0.2, 0.25) + rng.uniform(-0.12, 0.12, 2)) * rng.choice([-1, 1], 2, p=[0.4, 0.6])
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * scale
    return np.column_stack([linear, 0.5 + rng.uniform(-0.06, 0.06, 2) - linear @ [0.5, 0.5]])


def random_camera(pixels: NDArray, rng: np.random.Generator) -> NDArray:
    """Gamma, white balance, saturation, hue, smoke and blur."""
    curve = (np.arange(256) / 255) ** np.exp(rng.uniform(-0.4, 0.3)) * 255
    pixels = cv2.LUT(pixels, curve.astype(np.uint8))
    saturation, smoke = np.exp(rng.uniform(-0.6, 0.4)), max(0, rng.uniform(-0.6, 0.3))
    mix = saturation * np.eye(3) + (1 - saturation) / 3 + rng.normal(0, 0.03, (3, 3))
    gain = np.exp(rng.uniform(-0.3, 0.25) + rng.normal(0, 0.05, (3, 1))) * (1 - smoke)
    pixels = cv2.transform(pixels, np.column_stack([mix * gain, np.full(3, smoke * 140)]))
    return cv2.blur(pixels, tuple(rng.integers(1, 6, 2).tolist())) if rng.random() < 0.3 else pixels


def training_view(example: Example, rng: np.random.Generator) -> tuple[NDArray, Floats, Floats]:
    """Pixels [SIZE, SIZE, 3], presence [tools], and how much of each cell a box covers [tools, GRID, GRID]."""
    framing = random_framing(rng)
    to_pixels = framing * [SIZE / KEPT_SIZE, SIZE / KEPT_SIZE, SIZE]
    pixels = random_camera(cv2.warpAffine(example.pixels, to_pixels, (SIZE, SIZE)), rng)
    cover = np.zeros((len(TOOLS), 8 * GRID, 8 * GRID), np.float32)
    for tool, x0, y0, x1, y1 in example.boxes or []:
        corners = np.array([[x0, y0, 1], [x1, y0, 1], [x1, y1, 1], [x0, y1, 1]]) @ framing.T
        cv2.fillConvexPoly(cover[tool], (corners * 8 * GRID).astype(np.int32), (1,))
    presence = np.array([tool in example.tools for tool in range(len(TOOLS))], np.float32)
    return pixels, presence, cover.reshape(-1, GRID, 8, GRID, 8).mean(axis=(2, 4))
