"""Training views: other framings and other cameras."""

import cv2
import numpy as np
from numpy.typing import NDArray

from frames import KEPT_SIZE, TOOLS, Example

SIZE = 224
GRID = SIZE // 32
WINDOW_LENGTH = 5
Floats = NDArray[np.float32]


def random_framing(rng: np.random.Generator) -> NDArray[np.float64]:
    """An affine map from 0..1 of the picture to 0..1 of the view."""
    angle = rng.normal(0, 0.25) + (rng.random() < 0.25) * rng.integers(4) * np.pi / 2
    scale = np.exp(rng.uniform(-0.2, 0.25) + rng.uniform(-0.12, 0.12, 2)) * rng.choice([-1, 1], 2, p=[0.4, 0.6])
    linear = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * scale
    return np.column_stack([linear, 0.5 + rng.uniform(-0.06, 0.06, 2) - linear @ [0.5, 0.5]])


def framed(example: Example, framing: NDArray[np.float64]) -> NDArray:
    return cv2.warpAffine(example.pixels, framing * [SIZE / KEPT_SIZE, SIZE / KEPT_SIZE, SIZE], (SIZE, SIZE))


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
    pixels = random_camera(framed(example, framing), rng)
    cover = np.zeros((len(TOOLS), 8 * GRID, 8 * GRID), np.float32)
    for tool, x0, y0, x1, y1 in example.boxes or []:
        corners = np.array([[x0, y0, 1], [x1, y0, 1], [x1, y1, 1], [x0, y1, 1]]) @ framing.T
        cv2.fillConvexPoly(cover[tool], (corners * 8 * GRID).astype(np.int32), (1,))
    return pixels, example.target(), cover.reshape(-1, GRID, 8, GRID, 8).mean(axis=(2, 4))


def made_up_window(example: Example, rng: np.random.Generator) -> list[NDArray]:
    """Frames of one still as if the camera drifted, some of them blurred by a jerk or veiled by smoke."""
    framing, camera = random_framing(rng), int(rng.integers(2**32))
    drift = rng.normal(0, 0.012, (2, 3))
    frames = []
    for step in range(-2, WINDOW_LENGTH - 2):
        pixels = random_camera(framed(example, framing + step * drift), np.random.default_rng(camera))
        if rng.random() < 0.15:
            pixels = cv2.blur(pixels, tuple(rng.permutation([int(rng.integers(5, 16)), 1]).tolist()))
        if rng.random() < 0.15:
            veil = cv2.resize(rng.uniform(-0.5, 0.9, (3, 3)), (SIZE, SIZE)).clip(0)[:, :, None]
            pixels = (pixels * (1 - veil) + veil * rng.uniform(0, 200)).astype(np.uint8)
        frames.append(pixels)
    return frames
