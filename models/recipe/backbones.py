"""Backbones as functions from normalised pictures to their last feature map."""

from collections import OrderedDict

import timm
import torch
import torchvision
from torch import Tensor, nn

MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
DEVIATION = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
# Where the processor lacks it, bfloat16 is emulated, and far slower than float32.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def architecture(name: str, pretrained: bool) -> nn.Module:
    """`mobilenet-v3`, `inception-v1`, or any timm CNN. Weights keep torchvision's or timm's own names."""
    if name == "inception-v1":
        start = torchvision.models.GoogLeNet_Weights.IMAGENET1K_V1 if pretrained else None
        googlenet = torchvision.models.googlenet(weights=start, aux_logits=pretrained, init_weights=False)
        return nn.Sequential(OrderedDict(list(googlenet.named_children())[:16]))
    timm_name = "mobilenetv3_large_100.ra_in1k" if name == "mobilenet-v3" else name
    network = timm.create_model(timm_name, pretrained=pretrained, num_classes=0, drop_path_rate=0.1)
    if hasattr(network, "head_hidden_size") and network.head_hidden_size != network.num_features:
        del network.conv_head  # It comes after the pooling, where LapTool-Net has its GRU.
    return network


def create(name: str, weights: dict[str, Tensor] | None) -> nn.Module:
    """With `weights`, or else with the downloaded ImageNet ones."""
    network = architecture(name, pretrained=weights is None)
    if weights is not None:
        own = network.state_dict()
        network.load_state_dict({key: weights[key] if own[key].is_floating_point() else own[key] for key in own})
    return network


def feature_map(backbone: nn.Module, pixels: Tensor, fast: bool = False) -> Tensor:
    """RGB in 0..255, [pictures, height, width, 3] → [pictures, channels, rows, columns]"""
    pictures = (pixels.permute(0, 3, 1, 2) / 255 - MEAN) / DEVIATION
    with torch.autocast("cpu", torch.bfloat16, enabled=fast and HAS_BFLOAT16):
        return getattr(backbone, "forward_features", backbone)(pictures).float()
