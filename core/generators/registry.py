"""Every generator, by name: whyrec's own, then those that other packages register."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, NoReturn
from zlib import crc32

from ..errors import InputError
from . import lstm, pretrained, quotes, verified
from .description import GeneratorInfo

BUILT_IN = (quotes.INFO, verified.INFO, *lstm.INFOS, pretrained.INFO)
DEFAULT_MODEL = quotes.INFO.name
NETWORKS = tuple(info.name for info in BUILT_IN if info.network)
ENTRY_POINT = "whyrec.generators"
_PLUG_IN_COLOURS = ("#7E6BC4", "#1F8A9E", "#8F7A1E", "#B5534B")


@cache
def all_generators() -> Mapping[str, GeneratorInfo]:
    """A plug-in cannot take the name of one of whyrec's own."""
    own = {info.name: info for info in BUILT_IN}
    points = sorted(entry_points(group=ENTRY_POINT), key=lambda point: point.name)
    return own | {point.name: _plug_in(point) for point in points if point.name not in own}


def generator_info(name: str) -> GeneratorInfo:
    if name not in all_generators():
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(all_generators())}.")
    return all_generators()[name]


def described(model: Any, name: str) -> GeneratorInfo:
    """The description of a generator from elsewhere: an object, or what makes one from a data set.

    It may have a `label`, a `colour` and a `meaning`, or be a whole GeneratorInfo itself.
    """
    if isinstance(model, GeneratorInfo):
        return replace(model, name=name)
    is_made = hasattr(model, "write") and not isinstance(model, type)
    if not (is_made or callable(model)):
        raise InputError(f"{name} is not a generator: it has no `write` method.")
    return GeneratorInfo(
        name,
        getattr(model, "label", name),
        getattr(model, "colour", _PLUG_IN_COLOURS[crc32(name.encode()) % len(_PLUG_IN_COLOURS)]),
        getattr(model, "meaning", "A generator from another package."),
        lambda dataset, run: model if is_made else model(dataset),
    )


def _plug_in(point: EntryPoint) -> GeneratorInfo:
    try:
        return described(point.load(), point.name)
    # Another package's fault should stop only those who ask for its generator.
    except Exception as error:
        problem = f"The plug-in {point.name} ({point.value}) could not be loaded: {error!r}"

        def refuse(dataset: Any) -> NoReturn:
            raise InputError(problem)

        return described(refuse, point.name)
