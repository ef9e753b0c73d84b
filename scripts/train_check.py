"""Trains the check's adapter: python scripts/train_check.py FOLDER_OF_DMASTE_FILES [FIRST_PASS]

LoRA (Hu et al., 2022) on the entailment model. It learns from the model-written material in
check/, and from the `train` files of DMASTE (Xu et al., 2023; MIT licence). Each pass draws new
examples and goes on from the adapter that the one before it stored.
"""

import random
import sys
from pathlib import Path

import torch
from check import examples
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch.nn import functional

from whyrec.core.opinions.deberta import MAX_TOKENS, PairClassifier
from whyrec.core.opinions.entailment import ADAPTERS, ENTAILMENT

DRAWS, REAL_CLAIMS, NEAR_PAIRS = 3500, 500, 600
UNRELATED, HARD_NEGATIVES = 4000, 1100
RANK, BATCH = 4, 16
LEARNING_RATES = (2e-3, 2e-3, 1.2e-3)
LINEAR_LAYERS = ["query", "key", "value", "mix", "up", "down"]


def batches(tokenizer, pairs):
    """Batches of similar length, as (tokens, mask, the pairs)."""
    pairs = sorted(pairs, key=lambda pair: len(pair[0] + pair[1]) + random.uniform(0, 12))
    for start in range(0, len(pairs), BATCH):
        batch = pairs[start : start + BATCH]
        encodings = tokenizer.encode_batch([pair[:2] for pair in batch])
        tokens = torch.tensor([encoding.ids for encoding in encodings])
        yield tokens, tokens > 0, batch


@torch.no_grad()
def chances(model, tokenizer, pairs):
    for tokens, mask, batch in batches(tokenizer, pairs):
        yield from zip(model(tokens, mask).sigmoid().tolist(), batch, strict=True)


def train(folder, number):
    random.seed(number)
    torch.manual_seed(0)
    model = PairClassifier(ENTAILMENT.download())
    tokenizer = Tokenizer.from_file(str(ENTAILMENT.folder / "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    reviews = examples.read_reviews(folder)
    pairs = [
        *examples.made_up(DRAWS),
        *examples.real_quotes(reviews),
        *examples.rewritten(),
        *random.sample(list(examples.real_claims(reviews)), REAL_CLAIMS),
    ]
    # Pairs that the plain model is sure of, so that the adapter keeps what it knows.
    near = chances(model, tokenizer, examples.near_sentences(reviews, NEAR_PAIRS))
    pairs += [(*pair, round(chance)) for chance, pair in near if not 0.1 < chance < 0.9]
    inject_adapter_in_model(
        LoraConfig(r=RANK, lora_alpha=RANK, target_modules=LINEAR_LAYERS), model
    )
    adapter = {
        f"{name}.{half}": getattr(module, part)["default"].weight
        for name, module in model.named_modules()
        if hasattr(module, "lora_A")
        for half, part in (("left", "lora_B"), ("right", "lora_A"))
    }
    before = load_file(ADAPTERS[ENTAILMENT]) if number else {}
    for name, weight in before.items():
        adapter[name].data = weight.float()
    mistaken = sorted(chances(model, tokenizer, examples.unrelated(reviews, UNRELATED)))
    pairs += [pair for _, pair in mistaken[-HARD_NEGATIVES:]]
    steps = list(batches(tokenizer, pairs))
    random.shuffle(steps)
    trained, rate = list(adapter.values()), LEARNING_RATES[number]
    optimizer = torch.optim.AdamW(trained, rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rate, len(steps), pct_start=0.06, anneal_strategy="linear"
    )
    average = 0.0
    for step, (tokens, mask, batch) in enumerate(steps, 1):
        labels = torch.tensor([float(label) for *_, label in batch])
        loss = functional.binary_cross_entropy_with_logits(model(tokens, mask), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        average += (loss.item() - average) / min(step, 50)
        if step % 50 == 0:
            print(f"step {step} of {len(steps)}: loss {average:.3f}", flush=True)
    # Alone, the last pass rejects too many implicit paraphrases, so it is averaged.
    if number == len(LEARNING_RATES) - 1:
        adapter = {name: (weight + before[name]) / 2 for name, weight in adapter.items()}
    ADAPTERS[ENTAILMENT].write_bytes(save({k: v.detach().half() for k, v in adapter.items()}))


if __name__ == "__main__":
    for number in range(int(sys.argv[2]) if sys.argv[2:] else 0, len(LEARNING_RATES)):
        train(Path(sys.argv[1]), number)
