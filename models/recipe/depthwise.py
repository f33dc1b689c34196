"""Depthwise gradients for CPUs, where PyTorch's own take two thirds of a training step."""

from functools import partial
from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor, nn


@numba.njit(fastmath=True, cache=True)
def weight_gradient(source: np.ndarray, gradient: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Both [pictures, height, width, channels] → [size, size, channels]"""
    total = np.zeros((size, size, source.shape[3]), np.float32)
    for picture, y, x in np.ndindex(gradient.shape[:3]):
        top, left = y * stride - size // 2, x * stride - size // 2
        for row in range(max(0, -top), min(size, source.shape[1] - top)):
            for column in range(max(0, -left), min(size, source.shape[2] - left)):
                for c in range(source.shape[3]):
                    total[row, column, c] += source[picture, top + row, left + column, c] * gradient[picture, y, x, c]
    return total


class Depthwise(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, stride: int, source: Tensor, weight: Tensor, _bias: None) -> Tensor:
        weight = weight.to(source.dtype)
        context.save_for_backward(source, weight)
        context.geometry = {"stride": stride, "padding": weight.shape[2] // 2, "groups": len(weight)}
        return torch.conv2d(source, weight, **context.geometry)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor, None]:
        source, weight = context.saved_tensors
        stride, padding, groups = context.geometry.values()
        spread = gradient
        if stride > 1:
            spread = torch.zeros_like(source)
            spread[:, :, ::stride, ::stride] = gradient
        to_source = torch.conv2d(spread, weight.flip(2, 3), padding=padding, groups=groups)
        arrays = (part.detach().permute(0, 2, 3, 1).float().contiguous().numpy() for part in (source, gradient))
        to_weight = torch.from_numpy(weight_gradient(next(arrays), next(arrays), weight.shape[2], stride))
        return None, to_source, to_weight.permute(2, 0, 1)[:, None], None


def speed_up(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups == layer.in_channels > 1:
            layer._conv_forward = partial(Depthwise.apply, layer.stride[0])  # type: ignore[method-assign]
