"""Writes a backbone's pooled features, from which fit-head.ts trains the GRU, FC1 and FC2."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file

import backbones
from augment import SIZE, made_up_window
from compose import Scenes
from frames import TOOLS, Example, training_examples, unnamed_tools, validation_examples

FRAME_RATE = 25


def as_it_is(example: Example) -> list[NDArray]:
    return [cv2.resize(example.pixels, (SIZE, SIZE))]


@torch.no_grad()
def features_of(
    backbone: torch.nn.Module, example: Example, frames: Callable[[Example], list[NDArray]]
) -> torch.Tensor:
    """[frames, channels]"""
    return backbones.feature_map(backbone, torch.from_numpy(np.stack(frames(example))), fast=True).mean((2, 3))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backbone")
    parser.add_argument("weights", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--drawn", type=Path)
    parser.add_argument("--windows", type=int, default=4000, help="how many sequences to make up")
    arguments = parser.parse_args()
    network = backbones.create(arguments.backbone, load_file(arguments.weights)).eval()
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    train, val = training_examples(arguments.drawn), validation_examples()
    scenes, rng = Scenes(train, unnamed_tools()), np.random.default_rng(0)
    tensors = {"val.moments": torch.tensor([[int(each.operation[-2:]), each.frame / FRAME_RATE] for each in val])}
    for name, examples, frames in (
        ("stills", (example for example in train if example.source != "small-rotated"), as_it_is),
        ("windows", (scenes.draw(rng) for _ in range(arguments.windows)), lambda each: made_up_window(each, rng)),
        ("val", val, as_it_is),
    ):
        rows = [(features_of(network, example, frames), example.tools) for example in examples]
        tensors[f"{name}.features"] = torch.stack([features for features, _ in rows])
        tensors[f"{name}.tools"] = torch.tensor(
            [[tool in tools for tool in range(len(TOOLS))] for _, tools in rows]
        ).float()
    save_file(tensors, arguments.out)
