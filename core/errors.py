"""The failures that a user can act on. Pages and the command line show them as written."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A problem whose message names the cause and the way out."""


class DamagedError(InputError):
    """A stored file is not what was written."""


class NotTrainedError(InputError):
    """A model was asked to write before it was trained."""

    def __init__(self, dataset_name: str, model: str) -> None:
        super().__init__(dataset_name, model)
        self.dataset_name = dataset_name
        self.model = model

    def __str__(self) -> str:
        return (
            f"{self.model} is not trained on {self.dataset_name} yet. "
            f"Train it with: whyrec train {self.dataset_name} --model {self.model}"
        )


@contextmanager
def explained_failures() -> Iterator[None]:
    """Turn the machine's refusals (disk, memory, permissions) into an InputError."""
    out_of_memory = (
        "There is not enough memory. Close other programs, or use fewer reviews "
        "(--max-reviews), a smaller size or a smaller batch (--set batch_size=16)."
    )
    try:
        yield
    except MemoryError as error:
        raise InputError(out_of_memory) from error
    except RuntimeError as error:
        # PyTorch's CPU allocator has no exception class of its own.
        if "allocate memory" in str(error) or "out of memory" in str(error):
            raise InputError(out_of_memory) from error
        raise
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise InputError(
                "The disk is full. Free some space and try again; finished work is kept."
            ) from error
        if error.filename:
            raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from error
        raise
