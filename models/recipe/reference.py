"""Writes what PyTorch computes, for the tests that hold the TypeScript networks to it."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from sklearn.metrics import average_precision_score, f1_score
from torch import Tensor, nn

import backbones
from augment import SIZE
from frames import content_area, sample

PROJECT = Path(__file__).parents[2]
FIXTURES = PROJECT / "e2e" / "fixtures"
WINDOW = ["drawn-1.png", "drawn-1.png", "drawn-2.png", "drawn-2.png", "drawn-3.png"]


def listed(values: Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in values.flatten().tolist()]


def picture(name: str) -> tuple[Tensor, tuple[float, ...]]:
    rgb = np.asarray(cv2.imread(str(FIXTURES / name), cv2.IMREAD_COLOR_RGB))
    area = content_area(rgb)
    return torch.from_numpy(sample(rgb, area, SIZE)), area


def starter() -> dict[str, Any]:
    weights = load_file(PROJECT / "models" / "starter.safetensors")
    backbone = backbones.create("mobilenet-v3", {k.removeprefix("backbone."): w for k, w in weights.items()}).eval()
    head = nn.ModuleDict({name: nn.Linear(*weights[f"{name}.weight"].shape[::-1]) for name in ("fc1", "fc2")})
    head["gru"] = nn.GRU(weights["gru.weight_ih_l0"].shape[1], weights["gru.weight_hh_l0"].shape[1])
    head.load_state_dict({name: weights[name] for name in head.state_dict()})

    pixels, areas = zip(*map(picture, WINDOW), strict=True)
    maps = backbones.feature_map(backbone, torch.stack(pixels))
    logits = head["fc1"](head["gru"](maps.mean((2, 3)))[1][0])
    # Grad-CAM by the book: a backward pass for each tool, and the gradient's mean as each channel's weight.
    gradients = torch.stack([torch.autograd.grad(logit, maps, retain_graph=True)[0][-1] for logit in logits])
    return {
        "area": areas[-1],
        "pooled": listed(maps[-1].mean((1, 2))),
        "logits": listed(logits),
        "scores": listed(logits.sigmoid()),
        "superclassLogits": listed(head["fc2"](logits.sigmoid())),
        "gradCam": listed((gradients.mean((2, 3), keepdim=True) * maps[-1]).sum(1)),
    }


def seeded(name: str, number: int, shape: torch.Size) -> Tensor:
    """Mirrors e2e/harness/seeded-weights.ts."""
    mixed = np.arange(shape.numel(), dtype=np.uint32) * np.uint32(2654435761) + np.uint32(number * 40503)
    mixed = (mixed ^ (mixed >> 15)) * np.uint32(2246822519)
    even = torch.from_numpy((mixed ^ (mixed >> 13)) / 2**32).view(shape)
    if len(shape) == 4:
        return ((2 * even - 1) * (6 / shape[1:].numel()) ** 0.5).float()
    return (even / 2 + 0.75 if name.endswith(("weight", "running_var")) else even / 5 - 0.1).float()


def inception() -> dict[str, Any]:
    layout = backbones.architecture("inception-v1", pretrained=False).state_dict()
    shapes = {name: weight.shape for name, weight in layout.items() if weight.is_floating_point()}
    weights = {name: seeded(name, number, shape) for number, (name, shape) in enumerate(shapes.items())}
    maps = backbones.feature_map(backbones.create("inception-v1", weights).eval(), picture(WINDOW[-1])[0][None])[0]
    return {"shapes": shapes, "pooled": listed(maps.mean((1, 2))), "byPosition": listed(maps.mean(0))}


def metrics() -> dict[str, Any]:
    rng = np.random.default_rng(0)
    truth = rng.random(60) < 0.3
    scores = (rng.random(60) * 0.7 + 0.3 * truth).round(1)
    return {
        "scores": scores.tolist(),
        "truth": truth.tolist(),
        "averagePrecision": average_precision_score(truth, scores),
        "f1AboveHalf": f1_score(truth, scores > 0.5),
    }


if __name__ == "__main__":
    reference = {"window": WINDOW, "starter": starter(), "inception": inception(), "metrics": metrics()}
    (FIXTURES / "reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
