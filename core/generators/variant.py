"""One way of running one generator, and its name in tables and on screens."""

from dataclasses import dataclass
from typing import Any

from ..training.runs import Recipe, Run
from .description import DECODING_LABELS, Decoding, GeneratorInfo
from .registry import all_generators


@dataclass(frozen=True)
class Variant:
    """`helpful` is false for a twin, which never learns the helpful ratio."""

    model: str
    seed: int = 0
    helpful: bool = True
    # None is the generator's first decoding.
    decoding: Decoding | None = None

    @classmethod
    def of(cls, recipe: Recipe, decoding: Decoding | None = None) -> "Variant":
        return cls(recipe.model, recipe.seed, recipe.helpful, decoding)

    @property
    def info(self) -> GeneratorInfo | None:
        """None once the plug-in that it came from is uninstalled."""
        return all_generators().get(self.model)

    @property
    def name(self) -> str:
        """Its `source` in tables of scores, which cover all seeds together. Never parsed."""
        twin = [] if self.helpful else ["no-helpful"]
        return "-".join([self.model, *twin, *self._other_decoding])

    @property
    def label(self) -> str:
        twin = [] if self.helpful else ["no helpfulness"]
        decoding = [DECODING_LABELS[name] for name in self._other_decoding]
        return ", ".join([self.info.label if self.info else self.model, *twin, *decoding])

    @property
    def _other_decoding(self) -> list[Decoding]:
        first = self.info.decodings[0] if self.info else self.decoding
        return [self.decoding] if self.decoding and self.decoding != first else []


def run_label(run: Run, decoding: Decoding | None = None) -> str:
    """The run's one name on every page. It does not depend on which other runs exist."""
    spec = run.spec
    changes = [f"{name}={value}" for name, value in spec.overrides.items()]
    changes += [f"seed {spec.seed}"] * bool(spec.seed)
    details = ", ".join([spec.size, *(changes if len(changes) < 4 else []), f"run {run.id[:4]}"])
    return f"{Variant.of(spec, decoding).label} ({details})"


def run_summary(run: Run) -> dict[str, Any]:
    return {
        "run": run.id,
        "model": Variant.of(run.spec).name,
        "size": run.spec.size,
        "seed": run.spec.seed,
        "epochs": len(run.epochs),
        "validate_loss": round(run.validate_loss, 4),
        "seconds": round(run.seconds, 1),
        "device": run.device,
        "finished_at": run.finished_at,
    }
