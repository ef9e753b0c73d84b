"""The one decoding loop. A strategy decides which token each row takes next."""

import copy
from collections.abc import Callable

import torch
from torch import Tensor

from ...training.hardware import fast_dtype
from .architectures import LSTMGenerator
from .conditions import Conditions
from .vocabulary import END, UNKNOWN

# Takes the logits (live, vocabulary), which rows are live, and every row's tokens so far.
Strategy = Callable[[Tensor, Tensor, Tensor], Tensor]


def greedy(logits: Tensor, live: Tensor, written: Tensor) -> Tensor:
    """The paper's choice (Eq. 7): the likeliest token."""
    # On a CPU, max is several times faster than argmax.
    return _writable(logits, written).max(dim=1).indices


def sampling(draws: Tensor, temperatures: Tensor) -> Strategy:
    """Ancestral sampling. `draws` are uniform in [0, 1), one for each row and step."""

    def sample(logits: Tensor, live: Tensor, written: Tensor) -> Tensor:
        scaled = _writable(logits.float(), written) / temperatures[live, None]
        cumulative = scaled.softmax(dim=1).cumsum_(dim=1)
        points = (draws[live, written.shape[1], None] * cumulative[:, -1:]).clamp_(min=1e-30)
        return torch.searchsorted(cumulative, points)[:, 0]

    return sample


def _writable(logits: Tensor, written: Tensor) -> Tensor:
    """No text holds the unknown token, and none is empty."""
    logits[:, UNKNOWN] = -torch.inf
    if not written.shape[1]:
        logits[:, END] = -torch.inf
    return logits


class Decoder:
    """A network laid out for writing one token at a time.

    The first layer's product with each token's vector is a table look-up, and its product with
    the attributes is computed once for each text.
    """

    @torch.no_grad()
    def __init__(self, network: LSTMGenerator, dtype: torch.dtype | None = None) -> None:
        self.device = network.output.weight.device
        self.dtype = dtype or fast_dtype(self.device)
        self.network = network
        # The id tables are only read by `network`, so the copy can share them.
        shared = {id(table): None for table in (network.users, network.items)}
        self.fast = copy.deepcopy(network, shared).to(self.dtype)
        first_input, _, *first_biases = network.lstm[0].parameters()
        width = network.tokens.embedding_dim
        token_gates = network.tokens.weight @ first_input[:, :width].T + sum(first_biases)
        self.token_gates = token_gates.to(self.dtype)
        self.attribute_weight = first_input[:, width:].T
        (_, self.first_recurrent, *_), *upper = (layer.parameters() for layer in self.fast.lstm)
        self.upper = [(torch.cat([w_in, w_h], dim=1), b_in + b_h) for w_in, w_h, b_in, b_h in upper]

    @torch.inference_mode()
    def decode(self, conditions: Conditions, strategy: Strategy, max_tokens: int) -> Tensor:
        """Write every row to its END. Returns (rows, max_tokens), padded with END."""
        attributes = self.network.encode(conditions.to(self.device))
        hidden, cell = (list(s.to(self.dtype)) for s in self.network.initial_state(attributes))
        constant = self.network.step_input(attributes)
        if constant is not None:
            constant = (constant @ self.attribute_weight).to(self.dtype)
        attributes = attributes.to(self.dtype)
        live = torch.arange(len(attributes), device=self.device)
        written = torch.full((len(live), max_tokens), END, device=self.device)
        token = written[:, 0]
        for step in range(max_tokens):
            gates = self.token_gates.index_select(0, token)
            if constant is not None:
                gates += constant
            hidden[0], cell[0] = _cell(gates.addmm_(hidden[0], self.first_recurrent.T), cell[0])
            for layer, (weight, bias) in enumerate(self.upper, 1):
                both = torch.cat([hidden[layer - 1], hidden[layer]], dim=1)
                hidden[layer], cell[layer] = _cell(torch.addmm(bias, both, weight.T), cell[layer])
            logits = self.fast.output(self.fast.readout(hidden[-1][None], attributes)[0])
            token = strategy(logits, live, written[:, :step])
            written[live, step] = token
            if not token.all():
                keep = token.nonzero()[:, 0]
                if not len(keep):
                    break
                live, token, attributes = live[keep], token[keep], attributes[keep]
                hidden, cell = [h[keep] for h in hidden], [c[keep] for c in cell]
                constant = None if constant is None else constant[keep]
        return written.cpu()


def _cell(gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """Eq. 6, with the gates in PyTorch's order."""
    size = cell.shape[1]
    candidate = gates[:, 2 * size : 3 * size].tanh()
    enter, forget, _, leave = gates.sigmoid_().chunk(4, dim=1)
    cell = (forget * cell).addcmul_(enter, candidate)
    return cell.tanh().mul_(leave), cell
