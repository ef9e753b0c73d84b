"""Trains the adapter of `verified`'s default model on writer_examples.toml.

whyrec setup --writer && python scripts/train_writer.py
"""

import random
import time
import tomllib
from pathlib import Path

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from whyrec.core.generators.causal.language_model import LanguageModel
from whyrec.core.generators.verified.chat import ChatModel
from whyrec.core.generators.verified.points import Point, verdict
from whyrec.core.generators.verified.presets import ADAPTER, WRITER
from whyrec.core.generators.verified.prompts import prompt_for
from whyrec.core.training.hardware import pick_device
from whyrec.core.training.loop import linear_schedule

RANK, SCALE, TUNED_LAYERS = 4, 4, 18
EPOCHS, BATCH_SIZE, LEARNING_RATE = 2, 4, 0.001

Example = tuple[list[int], list[int]]


def examples(chat: ChatModel) -> list[Example]:
    """Each prompt's tokens and its answer's, the shortest first."""
    rows = tomllib.loads(Path(__file__).with_name("writer_examples.toml").read_text("utf-8"))
    asked = [(Point(topic, side), *rest) for topic, side, *rest in rows["points"]]
    asked += [(verdict(stars), *rest) for _, stars, *rest in rows["verdicts"]]
    end = chat.model.tokenizer.eos_token_id
    encoded = [
        (chat.before + chat.encode(prompt_for(point, clauses)), [*chat.model.encode(answer), end])
        for point, clauses, answer in asked
    ]
    return sorted(encoded, key=lambda example: sum(map(len, example)))


def loss_of(model: LanguageModel, batch: list[Example]) -> Tensor:
    ids, mask = model.padded([prompt + answer for prompt, answer in batch])
    lengths = torch.tensor([len(answer) for _, answer in batch], device=ids.device)
    keep = int(lengths.max())
    logits = model.logits(ids[:, :-1], mask[:, :-1], keep=keep)
    is_answer = torch.arange(keep, 0, -1, device=ids.device) <= lengths[:, None]
    return functional.cross_entropy(logits[is_answer].float(), ids[:, -keep:][is_answer])


def save(model: LanguageModel) -> None:
    factors = {}
    for name, layer in model.network.named_modules():
        if hasattr(layer, "lora_A"):
            factors[f"{name}.down"] = layer.lora_A["default"].weight
            factors[f"{name}.up"] = SCALE * layer.lora_B["default"].weight
    save_file({name: one.detach().half().cpu() for name, one in factors.items()}, ADAPTER)


def main() -> None:
    torch.manual_seed(0)
    model = LanguageModel.load(WRITER.download(), pick_device())
    model.network.set_attn_implementation("eager")
    ordered = examples(ChatModel(model, is_bare=True))
    batches = [ordered[n : n + BATCH_SIZE] for n in range(0, len(ordered), BATCH_SIZE)]
    tuned = [
        name
        for name, layer in model.network.model.layers[-TUNED_LAYERS:].named_modules()
        if isinstance(layer, torch.nn.Linear)
    ]
    first = len(model.network.model.layers) - TUNED_LAYERS
    names = [f"layers.{first + int(n)}.{rest}" for n, _, rest in (t.partition(".") for t in tuned)]
    lora = LoraConfig(r=RANK, lora_alpha=SCALE * RANK, target_modules=names)
    inject_adapter_in_model(lora, model.network)
    weights = list(model.tuned_weights.values())
    optimizer = torch.optim.AdamW(weights, LEARNING_RATE, fused=True)
    for epoch in range(EPOCHS):
        random.Random(epoch).shuffle(batches)
        for step, batch in enumerate(batches, epoch * len(batches)):
            loss = loss_of(model, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            rate = LEARNING_RATE * linear_schedule(step, EPOCHS * len(batches))
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
            print(f"Step {step}: loss {loss.item():.2f}, {time.process_time():.0f} s", flush=True)
        save(model)


if __name__ == "__main__":
    main()
