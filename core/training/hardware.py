"""Which device PyTorch works on, and in which precision."""

import ctypes
import os
import platform
from functools import cache

import torch

from ..errors import InputError

# oneDNN keeps a compiled kernel for each shape that it meets. Batches come in so many shapes that
# the default of 1,024 kernels takes gigabytes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")


@cache
def reuse_freed_memory() -> None:
    """glibc returns each large tensor to the system, and faulting it back in slows every batch."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max, arena_max = -1, -4, -8
        for option, value in ((trim_threshold, 512 << 20), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)


def pick_device(name: str | None = None) -> torch.device:
    """The named device, or else CUDA or MPS where present."""
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if name is None:
        return accelerator or torch.device("cpu")
    usable = ["cpu"]
    if accelerator:
        count = torch.accelerator.device_count()
        usable += [accelerator.type, *(f"{accelerator.type}:{n}" for n in range(count))]
    if name not in usable:
        raise InputError(f"There is no device {name!r} here. Choose from: {', '.join(usable)}.")
    return torch.device(name)


@cache
def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the device has instructions for it; emulating it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    enabled = fast_dtype(device) is torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def describe(device: torch.device) -> str:
    precision = str(fast_dtype(device)).removeprefix("torch.")
    if device.type == "cpu":
        return f"CPU ({precision}, threads: {torch.get_num_threads()})"
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
    return f"{name} ({precision})"


def operations_per_second(device: torch.device, threads: int | None = None) -> float:
    """A rough rate of arithmetic in training, for estimates made before a run starts."""
    if device.type != "cpu":
        return 2e12
    per_thread = 1.9e11 if fast_dtype(device) is torch.bfloat16 else 7e10
    return per_thread * min(threads or torch.get_num_threads(), 8) ** 0.7
