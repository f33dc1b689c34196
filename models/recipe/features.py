"""Writes a backbone's pooled features, from which fit-head.ts trains the GRU, FC1 and FC2."""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file, save_file

import backbones
from augment import SIZE, training_view
from frames import TOOLS, Example, training_examples, validation_examples


@torch.no_grad()
def features_of(backbone: torch.nn.Module, examples: list[Example], views: int) -> torch.Tensor:
    """[examples, views, channels]. View 0 is the picture as it is; the rest are augmented."""
    rng = np.random.default_rng(0)
    pooled = []
    for start in range(0, len(examples), 8):
        pixels = [
            training_view(example, rng)[0] if view else cv2.resize(example.pixels, (SIZE, SIZE))
            for example in examples[start : start + 8]
            for view in range(views)
        ]
        with torch.autocast("cpu", torch.bfloat16):
            pooled.append(backbones.feature_map(backbone, torch.from_numpy(np.stack(pixels))).float().mean((2, 3)))
    return torch.cat(pooled).unflatten(0, (-1, views))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backbone")
    parser.add_argument("weights", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--drawn", type=Path)
    parser.add_argument("--views", type=int, default=5)
    arguments = parser.parse_args()
    network = backbones.create(arguments.backbone, load_file(arguments.weights)).eval()
    tensors = {}
    for split, examples, views in (
        ("train", training_examples(arguments.drawn), arguments.views),
        ("val", validation_examples(), 1),
    ):
        tensors[f"{split}.features"] = features_of(network, examples, views)
        presence = [[tool in example.tools for tool in range(len(TOOLS))] for example in examples]
        tensors[f"{split}.tools"] = torch.tensor(presence).float()
    save_file(tensors, arguments.out)
