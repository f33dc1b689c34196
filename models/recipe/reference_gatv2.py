"""Writes what PyTorch Geometric's GATv2Conv computes on a small random graph, forward and backward."""

import json
from pathlib import Path

import torch
from torch import Tensor

FIXTURE = Path(__file__).parents[2] / "e2e" / "fixtures" / "gatv2-reference.json"
NODES, INPUTS, HEADS, WIDTH, TYPES, EDGES = 9, 5, 2, 3, 4, 24


def stored(values: Tensor) -> dict[str, list[float] | list[int]]:
    return {"shape": list(values.shape), "values": [float(f"{each:.7g}") for each in values.flatten().tolist()]}


def in_our_layout(weights: dict[str, Tensor]) -> dict[str, object]:
    return {
        "layer.project.weight": stored(torch.cat([weights[f"{name}.weight"] for name in ("lin_l", "lin_r", "res")])),
        "layer.project.bias": stored(torch.cat([weights[name] for name in ("lin_l.bias", "lin_r.bias", "bias")])),
        "layer.edge": stored(weights["lin_edge.weight"]),
        "layer.attention": stored(weights["att"][0]),
    }


if __name__ == "__main__":
    # PyTorch Geometric 2.8 compiles some unrelated classes on import, with a function that PyTorch 2.16 no longer has.
    vars(torch.jit).setdefault("script", lambda uncompiled: uncompiled)
    from torch_geometric.nn import GATv2Conv

    torch.manual_seed(0)
    layer = GATv2Conv(INPUTS, WIDTH, heads=HEADS, edge_dim=TYPES, add_self_loops=False, residual=True)
    for parameter in layer.parameters():
        torch.nn.init.normal_(parameter)
    # Each node's loop comes first, with type 0. The last node has no other edge.
    loops = torch.arange(NODES)
    sources = torch.cat([loops, torch.randint(NODES - 1, (EDGES,))])
    targets = torch.cat([loops, torch.randint(NODES - 1, (EDGES,))])
    types = torch.cat([torch.zeros(NODES, dtype=torch.long), torch.randint(1, TYPES, (EDGES,))])
    order = targets.argsort(stable=True)
    features, upstream = torch.randn(NODES, INPUTS, requires_grad=True), torch.randn(NODES, HEADS * WIDTH)
    output = layer(features, torch.stack([sources, targets]), torch.eye(TYPES)[types])
    output.backward(upstream)
    reference = {
        "offsets": [0, *targets.bincount().cumsum(0).tolist()],
        "sources": sources[order].tolist(),
        "types": types[order].tolist(),
        "input": stored(features),
        "upstream": stored(upstream),
        "weights": in_our_layout(dict(layer.named_parameters())),
        "output": stored(output),
        "gradients": in_our_layout({name: each.grad for name, each in layer.named_parameters()})
        | {"input": stored(torch.as_tensor(features.grad))},
    }
    FIXTURE.write_text(json.dumps(reference, separators=(",", ":")) + "\n")
