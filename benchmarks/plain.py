"""The baselines: the paper's models and DeepCoNN in plain PyTorch, fp32, with padded batches."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

END, UNKNOWN, PADDING = 0, 1, -100


class PlainGenerator(nn.Module):
    """Section 3 with the sizes of section 4.1.2."""

    def __init__(self, name: str, vocabulary: int, users: int, items: int, ratings: int) -> None:
        super().__init__()
        self.kind, unit = name.split("-")
        self.vocabulary = vocabulary
        self.words = nn.Embedding(vocabulary, 512) if unit == "word" else None
        self.users, self.items = nn.Embedding(users, 64), nn.Embedding(items, 64)
        width = 512 if unit == "word" else vocabulary
        if self.kind == "concat":
            width += 128 + ratings + 1
        else:
            self.rating, self.helpful = nn.Linear(ratings, 64, bias=False), nn.Linear(1, 64)
            self.start = nn.Linear(256, 2048)
        if self.kind == "attention":
            self.score, self.mix = nn.Linear(576, 1, bias=False), nn.Linear(576, 512, bias=False)
        self.lstm = nn.LSTM(width, 512, 2, dropout=0.2, batch_first=True)
        self.dropout, self.output = nn.Dropout(0.2), nn.Linear(512, vocabulary)
        for weight in self.parameters():
            nn.init.uniform_(weight, -0.08, 0.08)

    def encode(self, user: Tensor, item: Tensor, rating: Tensor, helpful: Tensor) -> tuple:
        if self.kind == "concat":
            return torch.cat([self.users(user), self.items(item), rating, helpful], 1), None
        parts = [self.users(user), self.items(item), self.rating(rating), self.helpful(helpful)]
        start = self.start(torch.cat(parts, 1)).tanh().view(-1, 2, 2, 512).permute(1, 2, 0, 3)
        return torch.stack(parts, 1), (start[0].contiguous(), start[1].contiguous())

    def forward(self, tokens: Tensor, attributes: Tensor, state: tuple | None) -> tuple:
        steps = tokens.shape[1]
        x = (
            self.words(tokens)
            if self.words
            else functional.one_hot(tokens, self.vocabulary).float()
        )
        if self.kind == "concat":
            x = torch.cat([x, attributes[:, None].expand(-1, steps, -1)], 2)
        hidden, state = self.lstm(x, state)
        if self.kind == "attention":
            each = attributes[:, None].expand(-1, steps, -1, -1)
            both = torch.cat([hidden[:, :, None].expand(-1, -1, 4, -1), each], 3)
            context = (self.score(both).tanh().softmax(2) * each).sum(2)
            hidden = self.mix(torch.cat([context, hidden], 2)).tanh()
        return self.output(self.dropout(hidden)), state

    def loss(self, reviews: list[Tensor], conditions: tuple) -> Tensor:
        targets = pad_sequence(reviews, batch_first=True, padding_value=PADDING)
        inputs = functional.pad(targets[:, :-1], (1, 0), value=END).clamp(min=0)
        logits, _ = self(inputs, *self.encode(*conditions))
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten())

    def learn(self, optimizer: torch.optim.Optimizer, reviews: list, conditions: tuple) -> float:
        loss = self.train().loss(reviews, conditions)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_value_(self.parameters(), 5)
        optimizer.step()
        return loss.item()

    @torch.no_grad()
    def write(self, conditions: tuple, lengths: Tensor) -> None:
        """Greedy decoding, until every row has written its number of tokens."""
        attributes, state = self.eval().encode(*conditions)
        token = torch.full((len(attributes), 1), END)
        for _ in range(int(lengths.max())):
            logits, state = self(token, attributes, state)
            logits[:, :, UNKNOWN] = -torch.inf
            token = logits.argmax(2)


class PlainDeepCoNN(nn.Module):
    """Two towers over padded documents, and a factorisation machine."""

    def __init__(
        self, vocabulary: int, words: int, filters: int, latent: int, factors: int
    ) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, words)
        self.convolutions = nn.ModuleList(nn.Conv1d(words, filters, 3, padding=1) for _ in "ui")
        self.dense = nn.ModuleList(nn.Linear(filters, latent) for _ in "ui")
        self.linear = nn.Linear(2 * latent, 1)
        self.factors = nn.Parameter(torch.randn(2 * latent, factors) * 0.05)

    def forward(self, *sides: list[Tensor]) -> Tensor:
        latent = []
        for documents, convolution, dense in zip(sides, self.convolutions, self.dense, strict=True):
            vectors = self.words(pad_sequence(documents, batch_first=True)).transpose(1, 2)
            latent.append(dense(functional.dropout(convolution(vectors).relu().amax(2), 0.2)))
        joined = torch.cat(latent, 1)
        pairwise = (joined @ self.factors) ** 2 - joined**2 @ self.factors**2
        return self.linear(joined)[:, 0] + pairwise.sum(1) / 2
