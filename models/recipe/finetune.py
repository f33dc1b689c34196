"""Fine-tunes a backbone on the training split, and scores it on validation. Test is never read."""

import argparse
import copy
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors.torch import load_file, save_file
from sklearn.metrics import average_precision_score
from torch import Tensor, nn
from torch.nn import functional

import backbones
import depthwise
from augment import SIZE, paste_tool, training_view
from frames import TOOLS, Example, training_examples, validation_examples

BATCH = 32


class Detector(nn.Module):
    """A backbone under a throwaway linear head, applied at each position so boxes can guide it."""

    def __init__(self, backbone: nn.Module) -> None:
        super().__init__()
        self.backbone = backbone
        channels = backbones.feature_map(backbone.eval(), torch.zeros(1, SIZE, SIZE, 3)).shape[1]
        self.head = nn.Sequential(nn.Dropout2d(0.2), nn.Conv2d(channels, len(TOOLS), 1))

    def forward(self, pixels: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            return self.head(backbones.feature_map(self.backbone, pixels)).float()


def loss_of(maps: Tensor, presence: Tensor, cover: Tensor) -> Tensor:
    """Presence from the pooled map, and a pull of each boxed tool's evidence into its box."""
    presence_loss = functional.binary_cross_entropy_with_logits(maps.mean((2, 3)), presence * 0.98 + 0.005)
    cover = cover.flatten(2)
    target = cover / cover.sum(2, keepdim=True).clamp(min=1e-6)
    place_loss = -(target * (maps.flatten(2) / 8).log_softmax(2)).sum(2).mean()
    return presence_loss + 0.5 * place_loss


def sampling_odds(examples: list[Example]) -> np.ndarray:
    """Rare combinations and short operations come up more often; drawn pictures get a fixed 6%."""
    counts = Counter((example.tools, example.operation) for example in examples)
    odds = np.array([max(8, counts[example.tools, example.operation]) ** -0.5 for example in examples])
    drawn = np.array([example.source == "drawn" for example in examples])
    odds[drawn] = odds[~drawn].sum() * 0.064 / max(1, drawn.sum())
    return odds / odds.sum()


@torch.no_grad()
def report(detector: Detector, examples: list[Example]) -> str:
    pixels = torch.from_numpy(np.stack([cv2.resize(example.pixels, (SIZE, SIZE)) for example in examples]))
    scores = torch.cat([detector(batch).mean((2, 3)) for batch in pixels.split(BATCH)]).numpy()
    truth = np.array([[tool in example.tools for tool in range(len(TOOLS))] for example in examples])
    sources = np.array([example.source for example in examples])
    each = average_precision_score(truth, scores, average=None)
    sets = {s: average_precision_score(truth[sources == s], scores[sources == s]) for s in ("boxed", "whole")}
    return f"mAP {each.mean():.3f} {each.round(2)} " + " ".join(f"{s} {value:.3f}" for s, value in sets.items())


def finetune(arguments: argparse.Namespace) -> None:
    torch.manual_seed(0)
    train, val = training_examples(arguments.drawn), validation_examples()
    donors = [example for example in train if example.boxes and example.source in ("boxed", "small")]
    odds, donor_odds = sampling_odds(train), sampling_odds(donors)

    backbone = backbones.create(arguments.backbone, load_file(arguments.start) if arguments.start else None)
    detector = Detector(backbone).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    averaged = copy.deepcopy(detector).eval()
    optimiser = torch.optim.AdamW(detector.parameters(), arguments.rate, weight_decay=0.05, fused=True)
    checkpoint, first = arguments.out.with_suffix(".checkpoint"), 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for part, state in zip((detector, averaged, optimiser), states, strict=True):
            part.load_state_dict(state)

    detector.train()
    depthwise.speed_up(backbone)
    # The first layers see edges and colours, cost the most, and gain little from so few operations.
    for name in arguments.freeze:
        backbone.get_submodule(name).eval().requires_grad_(False)
    started = time.monotonic()
    for step in range(first + 1, arguments.steps + 1):
        rng = np.random.default_rng(step)
        hosts, pasted = rng.choice(len(train), BATCH, p=odds), rng.choice(len(donors), BATCH, p=donor_odds)
        examples = [
            paste_tool(train[host], donors[donor], rng) if rng.random() < 0.6 else train[host]
            for host, donor in zip(hosts, pasted, strict=True)
        ]
        views = [training_view(example, rng) for example in examples]
        pixels, presence, cover = (torch.from_numpy(np.stack(part)) for part in zip(*views, strict=True))
        cosine = (1 + np.cos(np.pi * step / arguments.steps)) / 2
        optimiser.param_groups[0]["lr"] = arguments.rate * min(step / 40, float(cosine))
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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backbone", help="mobilenet-v3, inception-v1, or a timm name")
    parser.add_argument("out", type=Path, help="a .safetensors file; a checkpoint beside it is resumed")
    parser.add_argument("--start", type=Path, help="weights to start from, in place of the ImageNet download")
    parser.add_argument("--drawn", type=Path, help="a folder of drawn pictures to mix in")
    parser.add_argument("--freeze", nargs="*", default=[], help="layers to leave as they are")
    parser.add_argument("--steps", type=int, default=3500)
    parser.add_argument("--rate", type=float, default=1e-3)
    finetune(parser.parse_args())
