"""What `verified` costs, in CPU seconds. Use a product whose sentences are not stored yet.

python benchmarks/verified.py NAME ITEM
"""

import sys
import time

import torch

import whyrec
from whyrec.core.generators.causal.language_model import LanguageModel
from whyrec.core.generators.interface import Attributes
from whyrec.core.generators.loading import load_generator
from whyrec.core.generators.verified import chat
from whyrec.core.generators.verified.bank import ATTEMPTS
from whyrec.core.generators.verified.drafting import MAX_TOKENS, Sampling
from whyrec.core.generators.verified.points import ranked_points
from whyrec.core.generators.verified.presets import WRITER
from whyrec.core.generators.verified.prompts import prompt_for
from whyrec.core.generators.verified.sources import sources_of
from whyrec.core.opinions.check import check
from whyrec.core.opinions.reading import item_opinions


def timed(label: str, work):
    started = time.process_time()
    result = work()
    print(f"{label}: {time.process_time() - started:.2f} s", flush=True)
    return result


def main(name: str, item: str) -> None:
    dataset, cpu = whyrec.load_dataset(name), torch.device("cpu")
    writer = load_generator(dataset, "verified")
    ours = timed("Load the model", lambda: chat.chat_model(WRITER.folder, WRITER.revision, cpu))
    timed("Read the reviews", lambda: item_opinions(dataset, item))
    timed("Load the check", lambda: check(dataset, item, "Anna says that it is very good."))
    stream = writer.stream(Attributes("", item, 5, 0.6))
    timed("First sentence", lambda: next(stream))
    timed("The rest of the text", lambda: list(stream))
    timed("A slider, stored", lambda: writer.write([Attributes("", item, 5, 0.3)]))

    points = [point for side in (1, -1) for point in ranked_points(dataset, item, "", side)]
    clauses = {point: [s.clause for s in sources_of(dataset, item, "", point)] for point in points}
    prompts = [prompt_for(point, given) for point, given in clauses.items() if given][:6]
    samplings = [Sampling(temperature, n) for n, temperature in enumerate(ATTEMPTS[0])]
    label = f"{len(samplings)} drafts each of {len(prompts)} points"
    timed(f"{label}, whyrec", lambda: ours.answer(prompts, samplings))
    plain = LanguageModel.load(WRITER.folder, cpu)
    chat.merge_adapter(plain.network)
    ids, mask = plain.padded([ours.before + ours.encode(prompt) for prompt in prompts])
    options = {"do_sample": True, "num_return_sequences": len(samplings), "min_p": chat.PLAUSIBLE}
    timed(
        f"{label}, plain generate",
        lambda: plain.network.generate(
            ids, attention_mask=mask, max_new_tokens=MAX_TOKENS, **options
        ),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
