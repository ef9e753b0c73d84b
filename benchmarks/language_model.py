"""The tuned language model against plain fp32 `generate`, on the same prompts.

python benchmarks/language_model.py NAME
"""

import statistics
import sys
import time
from dataclasses import replace

import torch
from speed import race
from transformers import AutoModelForCausalLM

import whyrec
from whyrec.core.generators.interface import true_attributes
from whyrec.core.generators.loading import load_generator
from whyrec.core.generators.pretrained import prompts
from whyrec.core.generators.pretrained.presets import PretrainedSettings
from whyrec.core.generators.pretrained.writer import BATCH_SIZE


def main(name: str) -> None:
    dataset = whyrec.load_dataset(name)
    writer = load_generator(dataset, "pretrained")
    requests = true_attributes(dataset, dataset.validate.head(BATCH_SIZE))
    list(writer.stream(requests[0]))
    waits = []
    for stars in range(1, 6):
        started = time.perf_counter()
        next(writer.stream(replace(requests[0], rating=stars)))
        waits.append(time.perf_counter() - started)
    print(f"First word after a slider moves: {statistics.median(waits):.2f} s")

    plain = AutoModelForCausalLM.from_pretrained(
        PretrainedSettings().model.folder, dtype=torch.float
    )
    encode = writer.model.encode
    texts = [
        prompts.context_of(dataset, one) + prompts.order_of(round(one.rating), one.helpful_ratio)
        for one in requests
    ]
    ids, mask = writer.model.padded([encode(text) for text in texts])
    # The baseline writes as many steps as our longest text takes.
    steps = max(len(encode(written.text)) for written in writer.write(requests))
    options = {"min_new_tokens": steps, "max_new_tokens": steps, "pad_token_id": 0}
    race(
        f"Write {len(requests)} texts",
        lambda: plain.generate(ids, attention_mask=mask, **options),
        lambda: writer.write(requests),
    )


if __name__ == "__main__":
    main(sys.argv[1])
