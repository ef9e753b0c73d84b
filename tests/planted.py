"""Reviews in which each attribute decides one part of the text."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

import whyrec
from whyrec.core.generators.registry import generator_info

PARTS = ("strap", "handle")
NOUNS = ("bag", "kettle", "guitar")
OPINIONS = {1: "awful", 5: "great"}
DETAIL = "side "
TINY = {
    "hidden_size": 48,
    "embedding_size": 48,
    "attribute_size": 8,
    "batch_size": 24,
    "epochs": 14,
    "learning_rate": 0.03,
    "weight_decay": 0,
    "dropout": 0,
    "id_dropout": 0.05,
    "init_range": 0.3,
}


def planted_reviews():
    """User n talks of PARTS[n % 2], and item n is a NOUNS[n % 3]."""
    random, rows = np.random.default_rng(0), []
    for user, item in product(range(60), range(9)):
        stars, helpful = random.choice([1, 5]), random.random() < 0.5
        text = f"The {DETAIL * helpful}{PARTS[user % 2]} on this {NOUNS[item % 3]} is "
        text += f"{OPINIONS[stars]}."
        rows.append((f"r{len(rows)}", f"u{user}", f"i{item}", stars, 10 * helpful, 10, text))
    columns = ["review_id", "user", "item", "rating", "helpful_votes", "total_votes", "text"]
    splits = random.choice(["train", "validate", "test"], len(rows), p=[0.7, 0.1, 0.2])
    return pd.DataFrame(rows, columns=columns).assign(split=splits)


def planted_dataset(name="planted"):
    return whyrec.prepare(planted_reviews(), name)


def tiny_spec(model, helpful=True, **overrides):
    return whyrec.RunSpec(model, helpful=helpful, overrides=TINY | overrides)


def tiny_language_model(folder, texts):
    """A random two-layer Llama and a tokenizer, saved as a user's own model would be."""
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=400, initial_alphabet=alphabet, special_tokens=["<end>"]
    )
    prompt = "Product: Buyers say: Review (1 stars, terrible, excellent, 100% helpful):"
    tokenizer.train_from_iterator([*(f" {text}" for text in texts), prompt, prompt], trainer)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>").save_pretrained(folder)
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=64,
        intermediate_size=128,
        num_hidden_layers=2,
        num_attention_heads=4,
        initializer_range=0.1,
    )
    LlamaForCausalLM(config).save_pretrained(folder)
    return str(folder)


@cache
def trained(model, home):
    """The planted data set, and the id of a run of `model` on it (None if it needs none)."""
    dataset = planted_dataset()
    if not generator_info(model).needs_training:
        return dataset, None
    spec = tiny_spec(model)
    if model.startswith("context"):
        # It must carry every attribute from its first step, which takes longer to learn.
        spec = tiny_spec(model, epochs=40, batch_size=16, hidden_size=128, learning_rate=0.005)
        # One training in three stalls before it has the stars, and which one varies by processor.
        runs = (whyrec.train(dataset, replace(spec, seed=seed)) for seed in range(8))
        return dataset, next(run.id for run in runs if run.validate_loss < 0.005)
    if model == "pretrained":
        base = tiny_language_model(home / "tiny-llama", dataset.train["text"])
        settings = {"base": base, "epochs": 8, "batch_size": 8, "learning_rate": 0.004}
        spec = whyrec.RunSpec(model, overrides=settings)
    return dataset, whyrec.train(dataset, spec).id
