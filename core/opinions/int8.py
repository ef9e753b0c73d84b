"""Linear layers in 8-bit integers, which x86 processors multiply about twice as fast."""

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """Weights are scaled by row and inputs by token (Yao et al., 2022, ZeroQuant).

    PyTorch's dynamic quantization scales by batch, so a text's result depends on its neighbours.
    """

    def __init__(self, linear: nn.Linear):
        super().__init__()
        weight = linear.weight.detach()
        # Seven bits, because AVX2 adds pairs of products in 16 bits.
        self.scales = weight.abs().amax(dim=1).clamp_min(1e-8) / 63
        whole = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        step = largest.clamp_min(1e-8) / 127
        whole = (rows / step).add_(128.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 128, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32,
            "none", [], "",
        )  # fmt: skip
        return products.mul_(step).add_(self.bias).unflatten(0, inputs.shape[:-1])


def quantize(model: nn.Module) -> None:
    """Replace the linear layers of a model that will run on the CPU, if that makes it faster."""
    if torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        for module in list(model.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Linear):
                    setattr(module, name, Int8Linear(child))
