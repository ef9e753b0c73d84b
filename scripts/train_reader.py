"""Train the opinion reader's adapter on the DMASTE reviews and on practice sentences.

python scripts/train_reader.py FOLDER --kinds electronics fashion beauty --out first.safetensors
"""

import argparse
import gzip
import json
import random
import time
from pathlib import Path

import torch
from practice_sentences import practice_sentence, with_other_aspect, written_sentences
from safetensors.torch import load_file, save_file
from textblob.en import tag
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from whyrec.core.opinions.models import encoder_folder
from whyrec.core.opinions.network import BEGIN, INSIDE, Encoder, Tagger
from whyrec.core.text import sentences

RANK = 36  # about the largest that keeps the adapter under 3 MB
BATCH_TOKENS = 512
PRACTICE_PER_EPOCH = 1800
COMPLAINT_WEIGHT = 2.0
SWAPPED_SHARE = 0.3  # of the reviews, in each epoch, have an aspect replaced
IGNORED = -100
# Words that the tagger's lexicon calls nouns, but that reviewers use as verbs.
VERBS = {"work", "works", "look", "looks", "feel", "feels", "use", "uses", "holds", "cleans"}


class LowRank(nn.Module):
    """A frozen linear layer plus a trained product of two thin matrices."""

    def __init__(self, frozen: nn.Linear):
        super().__init__()
        self.frozen = frozen
        self.left = nn.Parameter(torch.zeros(frozen.out_features, RANK))
        self.right = nn.Parameter(torch.randn(RANK, frozen.in_features) / frozen.in_features**0.5)

    def forward(self, inputs):
        rows = inputs.flatten(0, 1)
        outputs = self.frozen(rows).addmm_(rows @ self.right.T, self.left.T)
        return outputs.unflatten(0, inputs.shape[:2])


def trainable(tagger: Tagger) -> dict[str, nn.Parameter]:
    """Add the low-rank layers, and give what is trained by the names that `adapt` reads."""
    for name, weight in tagger.encoder.named_parameters():
        weight.requires_grad = "norm" in name and name.startswith("layers") or "bias" in name
    for layer in tagger.encoder.layers:
        for name in ("query_key_value", "mix", "up", "down"):
            setattr(layer, name, LowRank(getattr(layer, name)))
    return {
        name.replace(".frozen", "")
        .replace(".left", ".weight.left")
        .replace(".right", ".weight.right"): weight
        for name, weight in tagger.named_parameters()
        if weight.requires_grad
    }


def is_common_noun(text: str, start: int, end: int) -> bool:
    """A rough label, as the reviews have none: by capitals and the word's usual part of speech."""
    word, before = text[start:end].split()[-1], text[:start].split()
    if before and before[-1][-1] not in ".!?" and word.istitle() and not text.istitle():
        return False
    if before and before[-1].lower() in ("the", "a", "this", "these", "its"):
        return True
    return word.lower() not in VERBS and tag(word.lower())[0][1].startswith("NN")


def labelled_reviews(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        reviews = [json.loads(line) for line in lines]
    for review in reviews:
        for label in review["opinions"]:
            span = label["aspect"]
            label["is_noun"] = bool(span) and is_common_noun(review["text"], *span)
    return reviews


def examples(review: dict, tokenizer: Tokenizer):
    """Each sentence's tokens and targets."""
    end = 0
    for sentence in sentences(review["text"]):
        start = review["text"].index(sentence, end)
        end = start + len(sentence)
        encoding = tokenizer.encode(sentence)
        size = len(encoding.ids)
        aspect, opinion = torch.zeros(2, size, dtype=torch.long)
        side, noun = torch.full((2, size), IGNORED)
        pairs, weight = torch.zeros(size, size), torch.ones(size)
        for label in review["opinions"]:
            named, said = (
                [
                    place
                    for place, (left, right) in enumerate(encoding.offsets)
                    if span and left < right and span[0] < start + right and start + left < span[1]
                ]
                for span in (label["aspect"], label["opinion"])
            )
            if not said:
                continue
            for tags, places in ((aspect, named), (opinion, said)):
                tags[places], tags[places[:1]] = INSIDE, BEGIN
                side[places] = label["side"] + 1
                weight[places] = COMPLAINT_WEIGHT if label["side"] < 0 else 1.0
            if named:
                pairs[torch.tensor(named)[:, None], torch.tensor(said)] = 1
                noun[named] = int(label["is_noun"])
        yield torch.tensor(encoding.ids), aspect, opinion, side, noun, weight, pairs


def batches(rows: list, rng: random.Random) -> list[list]:
    """Sentences of about the same length together, in a random order."""
    made: list[list] = [[]]
    for row in sorted(rows, key=lambda row: len(row[0]) + 3 * rng.random()):
        if (len(made[-1]) + 1) * len(row[0]) > BATCH_TOKENS:
            made.append([])
        made[-1].append(row)
    rng.shuffle(made)
    return made


def loss_of(tagger: Tagger, batch: list):
    *columns, tables = zip(*batch, strict=True)
    fills = (0, IGNORED, IGNORED, IGNORED, IGNORED, 0)
    tokens, aspect, opinion, side, noun, weight = (
        pad_sequence(column, True, fill) for column, fill in zip(columns, fills, strict=True)
    )
    size = tokens.shape[1]
    pairs = torch.stack([functional.pad(t, (0, size - len(t)) * 2) for t in tables])
    marks = tagger(tokens, tokens > 0)

    def tagging(logits, targets):
        losses = functional.cross_entropy(logits.transpose(1, 2), targets, reduction="none")
        return (losses * weight).sum()

    def binary(logits, targets):
        return functional.binary_cross_entropy_with_logits(logits, targets.float(), reduction="sum")

    candidates = (aspect > 0)[:, :, None] & (opinion > 0)[:, None, :]
    return (
        2 * tagging(marks.aspect, aspect)
        + 0.7 * tagging(marks.opinion, opinion)
        + 0.7 * tagging(marks.side, side)
        + 0.5 * binary(marks.noun[noun >= 0], noun[noun >= 0])
        + 0.3 * binary(marks.pairs[candidates], pairs[candidates])
    ) / BATCH_TOKENS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds KIND.train.jsonl.gz and KIND.dev...")
    parser.add_argument("--kinds", nargs="+", required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="an adapter to train further")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--rate", type=float, default=1.5e-3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    torch.manual_seed(options.seed)

    folder = encoder_folder()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tagger = Tagger(Encoder(folder)).train()
    weights = trainable(tagger)
    for name, value in (load_file(options.start) if options.start else {}).items():
        weights[name].data = value.float()

    files = [f"{kind}.{split}.jsonl.gz" for kind in options.kinds for split in ("train", "dev")]
    labelled = [review for name in files for review in labelled_reviews(options.folder / name)]
    epochs = []
    for _ in range(options.epochs):
        reviews = [
            with_other_aspect(review, rng) if rng.random() < SWAPPED_SHARE else review
            for review in labelled + 2 * written_sentences()
        ]
        reviews += [practice_sentence(rng) for _ in range(PRACTICE_PER_EPOCH)]
        rows = [row for review in reviews for row in examples(review, tokenizer)]
        epochs.append(batches(rows, rng))

    steps = sum(map(len, epochs))
    optimizer = torch.optim.AdamW(weights.values(), options.rate, (0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / 50, 1 - step / steps)
    )
    for number, epoch in enumerate(epochs, 1):
        total = 0.0
        for batch in epoch:
            loss = loss_of(tagger, batch)
            loss.backward()
            nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            total += loss.item()
        save_file({name: weight.detach().half() for name, weight in weights.items()}, options.out)
        seconds = time.process_time()
        print(f"Epoch {number}: loss {total / len(epoch):.3f}, {seconds:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
