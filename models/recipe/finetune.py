"""Fine-tunes a backbone on the training split, and scores it on validation. Test is never read."""

import argparse
import copy
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from sklearn.metrics import average_precision_score, f1_score
from torch import Tensor, nn
from torch.nn import functional

import backbones
import depthwise
from augment import SIZE, training_view
from compose import Scenes
from frames import TOOLS, Example, training_examples, unnamed_tools, validation_examples

BATCH = 32


class Detector(nn.Module):
    """A backbone under a throwaway linear head, applied at each position so boxes can guide it."""

    def __init__(self, backbone: nn.Module) -> None:
        super().__init__()
        self.backbone = backbone
        channels = backbones.feature_map(backbone.eval(), torch.zeros(1, SIZE, SIZE, 3)).shape[1]
        self.head = nn.Sequential(nn.Dropout2d(0.2), nn.Conv2d(channels, len(TOOLS), 1))

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(backbones.feature_map(self.backbone, pixels, fast=True))


def loss_of(maps: Tensor, presence: Tensor, cover: Tensor) -> Tensor:
    """Presence from the pooled map, and a pull of each boxed tool's evidence into its box."""
    presence_loss = functional.binary_cross_entropy_with_logits(maps.mean((2, 3)), presence * 0.98 + 0.005)
    cover = cover.flatten(2)
    target = cover / cover.sum(2, keepdim=True).clamp(min=1e-6)
    place_loss = -(target * (maps.flatten(2) / 8).log_softmax(2)).sum(2).mean()
    return presence_loss + 0.5 * place_loss


@torch.no_grad()
def confidences(detector: Detector, examples: list[Example]) -> np.ndarray:
    pixels = torch.from_numpy(np.stack([cv2.resize(example.pixels, (SIZE, SIZE)) for example in examples]))
    return torch.cat([detector(batch).mean((2, 3)) for batch in pixels.split(16)]).sigmoid().numpy()


def report(detector: Detector, examples: list[Example]) -> str:
    scores, truth = confidences(detector, examples), np.array([example.target() for example in examples])
    lines = []
    for source in ("boxed", "whole"):
        rows = np.array([example.source == source for example in examples])
        said, true = scores[rows] > 0.5, truth[rows]
        lines.append(
            f"{source} mAP {average_precision_score(true, scores[rows]):.3f}"
            f" F1 {f1_score(true, said, average='macro'):.3f} exact {(said == true).all(1).mean():.3f}"
        )
    free = scores[~truth.any(1)].max(1)
    return "; ".join([*lines, f"tool-free {(free > 0.5).sum()} of {len(free)}, mean top {free.mean():.3f}"])


def teach(examples: list[Example], unnamed: list[Example], lessons: np.ndarray) -> None:
    """Official labels weigh as much as the teacher, and a third party's less. Unnamed tools take its word alone."""
    for example, lesson in zip(examples + unnamed, lessons, strict=True):
        trust = {"endoscapes": 1.0, "drawn": 0.0, "small": 0.6, "small-rotated": 0.6}.get(example.source, 0.4)
        example.taught = (trust * lesson + (1 - trust) * example.target()).astype(np.float32)
        if example.tool_mask is not None:
            example.tools = frozenset(np.flatnonzero(lesson > 0.5).tolist())


def finetune(arguments: argparse.Namespace) -> None:
    torch.manual_seed(0)
    train, unnamed, val = training_examples(arguments.drawn), unnamed_tools(), validation_examples()
    if arguments.lessons:
        teach(train, unnamed, np.load(arguments.lessons))
    scenes = Scenes(train, unnamed)

    backbone = backbones.create(arguments.backbone, load_file(arguments.start) if arguments.start else None)
    detector = Detector(backbone).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    averaged = copy.deepcopy(detector).eval()
    peak_rates = (arguments.rate, 1e-3)
    groups = [{"params": part.parameters()} for part in (backbone, detector.head)]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    checkpoint, first = arguments.out.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip((detector, averaged, optimiser), states, strict=True):
            part.load_state_dict(state)

    detector.train()
    depthwise.speed_up(backbone)
    # The first layers see edges and colours, cost the most, and gain little from so few operations.
    for name in arguments.freeze:
        backbone.get_submodule(name).requires_grad_(False).eval()
    started = time.monotonic()
    for step in range(first + 1, arguments.steps + 1):
        rng = np.random.default_rng(step)
        views = [training_view(scenes.draw(rng), rng) for _ in range(BATCH)]
        pixels, presence, cover = (torch.from_numpy(np.stack(part)) for part in zip(*views, strict=True))
        cosine = (1 + np.cos(np.pi * step / arguments.steps)) / 2
        for group, rate in zip(optimiser.param_groups, peak_rates, strict=True):
            group["lr"] = rate * min(step / 40, float(cosine))
        optimiser.zero_grad()
        loss = loss_of(detector(pixels), presence, cover)
        loss.backward()
        optimiser.step()
        for mean, latest in zip(averaged.state_dict().values(), detector.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(latest, min(1, 12 / step))
        if step % 500 == 0 or step == arguments.steps:
            print(f"step {step}, {time.monotonic() - started:.0f} s: {report(averaged, val)}", flush=True)
            torch.save([step, detector.state_dict(), averaged.state_dict(), optimiser.state_dict()], checkpoint)
            state = averaged.backbone.state_dict()
            save_file({name: w.contiguous() for name, w in state.items() if w.is_floating_point()}, arguments.out)
    if arguments.teach:
        np.save(arguments.teach, confidences(averaged, train + unnamed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backbone", help="mobilenet-v3, inception-v1, or a timm name")
    parser.add_argument("out", type=Path, help="a .safetensors file; a checkpoint beside it is resumed")
    parser.add_argument("--start", type=Path, help="weights to start from, in place of the ImageNet download")
    parser.add_argument("--drawn", type=Path, help="a folder of drawn pictures to mix in")
    parser.add_argument("--freeze", nargs="*", default=[], help="layers to leave as they are")
    parser.add_argument("--teach", type=Path, help="a .npy file to write its confidences on the training pictures to")
    parser.add_argument("--lessons", type=Path, help="such a file from a teacher, to distil")
    parser.add_argument("--steps", type=int, default=3500)
    parser.add_argument("--rate", type=float, default=1e-3)
    finetune(parser.parse_args())
