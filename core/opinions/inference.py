"""Runs the reader's network, and the plain encoder, over many short texts."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Encoding, Tokenizer
from torch import Tensor, nn

from ..training.hardware import pick_device, reuse_freed_memory
from .int8 import quantize
from .models import ADAPTER, encoder_folder
from .network import Encoder, Tagger
from .spans import Chances, Span

# A longer sentence is read in several windows.
WINDOW_TOKENS = 128
# On a CPU, a batch's activations should stay in the cache.
CPU_BATCH_TOKENS, GPU_BATCH_TOKENS = 768, 16384
_PADDING_SHARE = 0.1


@torch.inference_mode()
def tag(sentences: Sequence[str], adapter: Path = ADAPTER) -> Iterator[tuple[int, Chances]]:
    """The chances for each window, with the place of its sentence. In no particular order."""
    encodings = _tokenizer().encode_batch(list(sentences))
    windows = [(n, part) for n, one in enumerate(encodings) for part in (one, *one.overflowing)]
    for rows, tokens, mask in length_batches([window for _, window in windows]):
        marks = _tagger(adapter)(tokens, mask)
        aspect, opinion, side = (logits.softmax(-1).cpu().numpy() for logits in marks[:3])
        noun, pairs = (logits.sigmoid().cpu().numpy() for logits in marks[3:])
        for n, row in enumerate(rows):
            place, window = windows[row]
            firsts, words = _words(window)
            columns = (column[n, firsts] for column in (aspect, opinion, side, noun))
            yield place, Chances(words, *columns, pairs[n, firsts][:, firsts])  # type: ignore[call-arg]


@torch.inference_mode()
def mean_states(texts: Sequence[str]) -> np.ndarray:
    """Sentence-BERT's vectors (Reimers and Gurevych, 2019), of each text's first window."""
    encoder = _encoder()
    vectors = torch.zeros(len(texts), encoder.size)
    for rows, tokens, mask in length_batches(_tokenizer().encode_batch(list(texts))):
        vectors[rows] = (encoder(tokens, mask) * mask[..., None]).sum(dim=1).cpu()
    return nn.functional.normalize(vectors).numpy()


def _words(window: Encoding) -> tuple[list[int], list[Span]]:
    """Each word's first token, and its characters."""
    firsts: list[int] = []
    words: list[Span] = []
    last = None
    for place, (word, (start, end)) in enumerate(zip(window.word_ids, window.offsets, strict=True)):
        if word is not None and word == last:
            words[-1] = words[-1][0], end
        elif word is not None:
            firsts.append(place)
            words.append((start, end))
        last = word
    return firsts, words


def length_batches(encodings: Sequence[Encoding]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
    """Rows of nearly one length, with their tokens and the mask of those that are not padding."""
    device = pick_device()
    limit = CPU_BATCH_TOKENS if device.type == "cpu" else GPU_BATCH_TOKENS
    lengths = [len(encoding) for encoding in encodings]
    groups: list[list[int]] = []
    for row in sorted(range(len(lengths)), key=lambda row: -lengths[row]):
        width = lengths[groups[-1][0]] if groups else limit
        size = width * len(groups[-1]) if groups else limit
        is_shorter = lengths[row] < width * (1 - _PADDING_SHARE) and size > limit / 6
        if size + width > limit or is_shorter:
            groups.append([])
        groups[-1].append(row)
    for rows in groups:
        tokens = np.zeros((len(rows), lengths[rows[0]]), dtype=np.int64)
        for n, row in enumerate(rows):
            tokens[n, : lengths[row]] = encodings[row].ids
        mask = np.arange(tokens.shape[1]) < np.array([lengths[row] for row in rows])[:, None]
        yield rows, torch.from_numpy(tokens).to(device), torch.from_numpy(mask).to(device)


@cache
def _tokenizer() -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(encoder_folder() / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(WINDOW_TOKENS)
    return tokenizer


@cache
def _tagger(adapter: Path) -> Tagger:
    tagger = Tagger(Encoder(encoder_folder()))
    tagger.adapt(load_file(adapter))
    _speed_up(tagger.encoder)
    return tagger.to(pick_device()).eval()


@cache
def _encoder() -> Encoder:
    encoder = Encoder(encoder_folder())
    _speed_up(encoder)
    return encoder.to(pick_device()).eval()


def _speed_up(encoder: Encoder) -> None:
    if pick_device().type == "cpu":
        reuse_freed_memory()
        quantize(encoder)
