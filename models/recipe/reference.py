"""Writes what PyTorch computes, for the tests that hold the TypeScript networks to it."""

import json
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from safetensors.torch import load_file
from sklearn.metrics import accuracy_score, average_precision_score, f1_score, precision_score, recall_score
from torch import Tensor, nn
from torch.nn import functional

import backbones
from augment import SIZE
from frames import content_area, sample

PROJECT = Path(__file__).parents[2]
FIXTURES = PROJECT / "e2e" / "fixtures"
SMALL_SIZE = 64
WINDOW = ["drawn-1.png", "drawn-1.png", "drawn-2.png", "drawn-2.png", "drawn-3.png"]


def listed(values: Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in values.flatten().tolist()]


def picture(name: str, size: int = SIZE) -> tuple[Tensor, tuple[float, ...]]:
    rgb = np.asarray(cv2.imread(str(FIXTURES / name), cv2.IMREAD_COLOR_RGB))
    area = content_area(rgb)
    return torch.from_numpy(sample(rgb, area, size)), area


def backbone_in(weights: dict[str, Tensor]) -> nn.Module:
    return backbones.create("mobilenet-v3", {k.removeprefix("backbone."): w for k, w in weights.items()}).eval()


def starter(weights: dict[str, Tensor]) -> dict[str, Any]:
    backbone = backbone_in(weights)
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
    if len(shape) > 1:
        return ((2 * even - 1) * (6 / shape[1:].numel()) ** 0.5).float()
    return (even / 2 + 0.75 if name.endswith(("weight", "running_var")) else even / 5 - 0.1).float()


def seeded_weights(network: nn.Module) -> tuple[dict[str, torch.Size], dict[str, Tensor]]:
    shapes = {name: weight.shape for name, weight in network.state_dict().items() if weight.is_floating_point()}
    return shapes, {name: seeded(name, number, shape) for number, (name, shape) in enumerate(shapes.items())}


def gradients(backbone: nn.Module) -> dict[str, Any]:
    """Both losses on two small windows, through a seeded head. A gradient stands as its length and a projection."""
    pixels = torch.stack([picture(name, SMALL_SIZE)[0] for name in WINDOW + WINDOW[::-1]])
    pooled = backbones.feature_map(backbone, pixels).mean((2, 3)).unflatten(0, (2, -1)).transpose(0, 1)
    head = nn.ModuleDict({"gru": nn.GRU(pooled.shape[2], 8), "fc1": nn.Linear(8, 3), "fc2": nn.Linear(3, 4)})
    shapes, weights = seeded_weights(head)
    head.load_state_dict(weights)
    presence, superclass = [[1.0, 0.0, 1.0], [0.0, 1.0, 0.0]], [3, 2]
    logits = head["fc1"](head["gru"](pooled)[1][0])
    losses = (
        (functional.binary_cross_entropy_with_logits(logits, torch.tensor(presence)), "fc2"),
        (functional.cross_entropy(head["fc2"](logits.sigmoid()), torch.tensor(superclass)), "fc1"),
    )
    parts = []
    for loss, spared in losses:
        trained = dict(backbone.named_parameters("backbone")) | dict(head.named_parameters())
        trained = {name: weight for name, weight in trained.items() if not name.startswith(spared)}
        found = torch.autograd.grad(loss, list(trained.values()), retain_graph=True)
        probes = (seeded("", 0, torch.Size([each.numel(), 1]))[:, 0] for each in found)
        marks = [torch.stack([each.norm(), each.flatten() @ probe]) for each, probe in zip(found, probes, strict=True)]
        parts.append({"loss": loss.item(), "marks": dict(zip(trained, map(listed, marks), strict=True))})
    return {"size": SMALL_SIZE, "shapes": shapes, "presence": presence, "superclass": superclass, "losses": parts}


def inception(backbone: nn.Module, shapes: dict[str, torch.Size]) -> dict[str, Any]:
    maps = backbones.feature_map(backbone, picture(WINDOW[-1])[0][None])[0]
    return {"shapes": shapes, "pooled": listed(maps.mean((1, 2))), "byPosition": listed(maps.mean(0))}


def metrics() -> dict[str, Any]:
    """Scores with ties, for four labels."""
    rng = np.random.default_rng(0)
    truth = rng.random((60, 4)) < [0.6, 0.3, 0.3, 0.1]
    scores = (rng.random(truth.shape) * 0.7 + 0.3 * truth).round(1)
    said = scores > 0.5
    each = {"precision": precision_score, "recall": recall_score, "f1": f1_score}
    return {
        "scores": scores.tolist(),
        "truth": truth.tolist(),
        "overall": {
            "exactMatch": accuracy_score(truth, said),
            "macroF1": f1_score(truth, said, average="macro"),
            "microF1": f1_score(truth, said, average="micro"),
            "mAP": average_precision_score(truth, scores),
        },
        "labels": {name: score(truth, said, average=None).tolist() for name, score in each.items()}
        | {"averagePrecision": average_precision_score(truth, scores, average=None).tolist()},
    }


if __name__ == "__main__":
    shipped = load_file(PROJECT / "models" / "starter.safetensors")
    inception_shapes, inception_weights = seeded_weights(backbones.architecture("inception-v1", pretrained=False))
    inception_v1 = backbones.create("inception-v1", inception_weights).eval()
    reference = {
        "window": WINDOW,
        "starter": starter(shipped),
        "inception": inception(inception_v1, inception_shapes),
        "gradients": {"mobilenet-v3": gradients(backbone_in(shipped)), "inception-v1": gradients(inception_v1)},
        "metrics": metrics(),
    }
    (FIXTURES / "reference.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
