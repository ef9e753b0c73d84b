"""The paper's three generators (section 3). They differ only in where the attributes enter."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn

from .conditions import Conditions, IdTables
from .dropout import Dropout
from .presets import NetworkSettings

State = tuple[Tensor, Tensor]


class LSTMGenerator(nn.Module):
    """An LSTM that scores the next token (Eq. 6 and 7), given encoded attributes."""

    def __init__(
        self, settings: NetworkSettings, vocabulary_size: int, ids: IdTables, helpful: bool
    ) -> None:
        super().__init__()
        self.settings = settings
        self.helpful = helpful
        hidden, width = settings.hidden_size, settings.embedding_size or vocabulary_size
        # Sparse gradients keep the cost of a batch independent of the number of users.
        self.users = nn.Embedding(len(ids.users) + 1, settings.attribute_size, sparse=True)
        self.items = nn.Embedding(len(ids.items) + 1, settings.attribute_size, sparse=True)
        self.tokens = nn.Embedding(vocabulary_size, width)
        extra_inputs = self.add_attribute_layers(len(ids.ratings))
        sizes = [width + extra_inputs] + [hidden] * (settings.layers - 1)
        self.lstm = nn.ModuleList(nn.LSTM(size, hidden) for size in sizes)
        self.dropout = Dropout(settings.dropout)
        self.output = nn.Linear(hidden, vocabulary_size)
        for weight in self.parameters():
            nn.init.uniform_(weight, -settings.init_range, settings.init_range)
        if not settings.embedding_size:
            nn.init.eye_(self.tokens.weight.requires_grad_(False))
        elif settings.tie_embeddings and width == hidden:
            self.output.weight = self.tokens.weight

    def add_attribute_layers(self, rating_count: int) -> int:
        """Create the layers for the attributes. Returns how much they widen the LSTM's input."""
        raise NotImplementedError

    def encode(self, conditions: Conditions) -> Tensor:
        """The attributes, with the batch first."""
        raise NotImplementedError

    def step_input(self, attributes: Tensor) -> Tensor | None:
        """What joins the token at every step, (batch, size)."""
        return None

    def initial_state(self, attributes: Tensor) -> State:
        """Hidden and cell state, each (layers, batch, hidden)."""
        shape = (self.settings.layers, len(attributes), self.settings.hidden_size)
        return attributes.new_zeros(shape), attributes.new_zeros(shape)

    def readout(self, hidden: Tensor, attributes: Tensor) -> Tensor:
        """What the output layer reads. Both it and `hidden` are (time, batch, hidden)."""
        return hidden

    def hidden_states(self, tokens: Tensor, attributes: Tensor) -> Tensor:
        """Run the LSTM over tokens of shape (time, batch). Returns (time, batch, hidden)."""
        inputs = self.tokens(tokens)
        if self.output.weight is self.tokens.weight:
            inputs = self.dropout(inputs)
        if (constant := self.step_input(attributes)) is not None:
            inputs = torch.cat([inputs, constant.expand(len(tokens), -1, -1)], dim=2)
        states = torch.stack(self.initial_state(attributes), dim=1)[:, :, None]
        for depth, (layer, state) in enumerate(zip(self.lstm, states, strict=True)):
            inputs = self.dropout(inputs) if depth else inputs
            # Autocast runs cuDNN's LSTM in float16, whose gradients underflow without a scaler.
            with torch.autocast("cuda", enabled=False) if inputs.is_cuda else nullcontext():
                inputs = inputs.float() if inputs.is_cuda else inputs
                inputs, _ = layer(inputs, state.to(inputs.dtype).unbind())
        return inputs

    def forward(self, tokens: Tensor, conditions: Conditions, real: Tensor) -> Tensor:
        """Score the token after each of `tokens` (time, batch).

        `real` indexes the flattened positions that are not padding; only they reach the output
        layer. Returns logits of shape (len(real), vocabulary).
        """
        attributes = self.encode(conditions)
        features = self.readout(self.hidden_states(tokens, attributes), attributes)
        return self.output(self.dropout(features.flatten(0, 1).index_select(0, real)))


class ConcatGenerator(LSTMGenerator):
    """The paper's GCN: X'_t = [x_t ; attributes] at every step (Eq. 2)."""

    def add_attribute_layers(self, rating_count: int) -> int:
        return 2 * self.settings.attribute_size + rating_count + self.helpful

    def encode(self, conditions: Conditions) -> Tensor:
        parts = [self.users(conditions.user), self.items(conditions.item), conditions.rating]
        return torch.cat(parts + [conditions.helpful_ratio] * self.helpful, dim=1)

    def step_input(self, attributes: Tensor) -> Tensor:
        return attributes


class ContextGenerator(LSTMGenerator):
    """The LSTM starts from A = tanh(H [x_1 ... x_n] + b) (Eq. 3 and 4).

    A fills both the hidden and the cell state. Attributes are (batch, n, attribute_size).
    """

    def add_attribute_layers(self, rating_count: int) -> int:
        size = self.settings.attribute_size
        self.rating = nn.Linear(rating_count, size, bias=False)
        if self.helpful:
            self.helpful_ratio = nn.Linear(1, size)
        state_size = 2 * self.settings.layers * self.settings.hidden_size
        self.start = nn.Linear((3 + self.helpful) * size, state_size)
        return 0

    def encode(self, conditions: Conditions) -> Tensor:
        parts = [self.users(conditions.user), self.items(conditions.item)]
        parts.append(self.rating(conditions.rating))
        if self.helpful:
            parts.append(self.helpful_ratio(conditions.helpful_ratio))
        return torch.stack(parts, dim=1)

    def initial_state(self, attributes: Tensor) -> State:
        start = self.start(attributes.flatten(1)).tanh()
        hidden, cell = start.unflatten(1, (2, self.settings.layers, -1)).permute(1, 2, 0, 3)
        return hidden.contiguous(), cell.contiguous()


class AttentionGenerator(ContextGenerator):
    """The context model, with attention over the attributes as in Dong et al. 2017.

    weights = softmax_i tanh(w . [h ; x_i]), c = sum_i weights_i x_i, and the output layer reads
    tanh(W1 c + W2 h).
    """

    def add_attribute_layers(self, rating_count: int) -> int:
        size, hidden = self.settings.attribute_size, self.settings.hidden_size
        # w . [h ; x] is split in two, so that the attributes' half is computed once.
        self.score_hidden = nn.Linear(hidden, 1, bias=False)
        self.score_attribute = nn.Linear(size, 1, bias=False)
        self.mix = nn.Linear(size + hidden, hidden, bias=False)
        return super().add_attribute_layers(rating_count)

    def attention(self, hidden: Tensor, attributes: Tensor) -> Tensor:
        """The weight of each attribute at each step, (time, batch, n)."""
        scores = self.score_hidden(hidden) + self.score_attribute(attributes).squeeze(2)
        return scores.tanh().softmax(dim=2)

    def readout(self, hidden: Tensor, attributes: Tensor) -> Tensor:
        context = self.attention(hidden, attributes).transpose(0, 1) @ attributes
        return self.mix(torch.cat([context.transpose(0, 1), hidden], dim=2)).tanh()


ARCHITECTURES: dict[str, type[LSTMGenerator]] = {
    "concat": ConcatGenerator,
    "context": ContextGenerator,
    "attention": AttentionGenerator,
}
