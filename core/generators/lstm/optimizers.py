"""The optimisers of each preset."""

from collections.abc import Iterable

import torch
from torch import Tensor
from torch.optim import Optimizer

from ...training.hardware import fast_dtype
from .architectures import LSTMGenerator

RMSPROP_DECAY = 0.95


class RowRMSprop(Optimizer):
    """RMSprop for embedding tables, touching only the rows in the batch.

    A row without a gradient does not move under RMSprop; its running mean only decays. Catching
    up on that decay when the row is next used gives the dense optimiser's result.
    """

    def __init__(self, tables: Iterable[Tensor], lr: float, clip: float) -> None:
        super().__init__(tables, {"lr": lr, "clip": clip})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for table in group["params"]:
            state = self.state[table]
            if not state:
                state["step"] = torch.zeros(())
                state["last_used"] = table.new_zeros(len(table), 1)
                state["mean_square"] = torch.zeros_like(table)
            state["step"] += 1
            sparse = table.grad.coalesce()
            rows, gradient = sparse.indices()[0], sparse.values()
            gradient = gradient.clamp(-group["clip"], group["clip"])
            decay = RMSPROP_DECAY ** (state["step"] - state["last_used"][rows])
            mean_square = state["mean_square"][rows] * decay + (1 - RMSPROP_DECAY) * gradient**2
            state["mean_square"][rows] = mean_square
            state["last_used"][rows] = float(state["step"])
            table[rows] -= group["lr"] * gradient / (mean_square.sqrt() + 1e-8)


class Muon(Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps (Jordan et al. 2024).

    PyTorch's own Muon always works in bfloat16, which is very slow where that is emulated.
    """

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"].lerp_(matrix.grad, 0.1)
            direction = _orthogonalised(matrix.grad.lerp(momentum, 0.9))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            # This scale gives the update AdamW's size, so that one learning rate serves both.
            matrix.add_(direction, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def _orthogonalised(matrix: Tensor) -> Tensor:
    is_tall = matrix.shape[0] > matrix.shape[1]
    x = (matrix / (matrix.norm() + 1e-7)).to(fast_dtype(matrix.device))
    x = x.T if is_tall else x
    for _ in range(4):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if is_tall else x


def dense_weights(network: LSTMGenerator) -> dict[str, Tensor]:
    return {
        name: weight
        for name, weight in network.named_parameters()
        if weight.requires_grad and name not in ("users.weight", "items.weight")
    }


def optimizers_for(network: LSTMGenerator) -> list[Optimizer]:
    settings = network.settings
    rate, decay = settings.learning_rate, settings.weight_decay
    tables = RowRMSprop([network.users.weight, network.items.weight], rate, settings.clip)
    dense = dense_weights(network)
    if settings.optimizer == "rmsprop":
        return [
            tables,
            torch.optim.RMSprop(dense.values(), rate, RMSPROP_DECAY, weight_decay=decay),
        ]
    # Under AdamW, `start` saturates its tanh early and then learns nothing from the attributes.
    inner = [name for name in dense if name.startswith(("lstm.", "mix.", "start."))]
    matrices = [dense.pop(name) for name in inner if dense[name].ndim == 2]
    rest = torch.optim.AdamW(dense.values(), rate, (0.9, 0.98), weight_decay=decay, fused=True)
    return [tables, Muon(matrices, rate, decay), rest]
