"""What every import is given, and what it gives back."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from flint import fmpq

from exactspe.model.mdp import Model


@dataclass(frozen=True)
class Imported:
    """A model, what was changed on the way in, and the objects that its labels stand for."""

    model: Model
    notes: tuple[str, ...]
    states: Mapping[str, Hashable] = field(default_factory=dict)
    actions: Mapping[str, Hashable] = field(default_factory=dict)


@dataclass(frozen=True)
class ImportOptions:
    """What a case file says beside `file:`. With `has_start`, it names the start itself.

    The reader adds each file that it opens to `opened`, so that none of them is written over.
    """

    tolerance: fmpq | None = None
    reward_model: str | None = None
    has_start: bool = False
    opened: list[Path] = field(default_factory=list)
    columns: Mapping[str, str] = field(default_factory=dict)
    normalize: bool = False
    constants: Mapping[str, str] = field(default_factory=dict)
    formulas: Mapping[str, str] = field(default_factory=dict)
    """Further labels, as state formulas in PRISM's syntax."""


def is_prism(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".prism", ".nm", ".pm", ".jani")


def rewarded(model: Model, wanted: str | None) -> Model:
    """The model that pays by the reward model that is wanted, or by its only one."""
    if wanted is None and len(model.reward_models) != 1:
        return replace(model, unnamed_rewards=tuple(model.reward_models))
    return model.rewarded_by(next(iter(model.reward_models)) if wanted is None else wanted)


def unused_name(wanted: str, taken: Iterable[str]) -> str:
    names = set(taken)
    while wanted in names:
        wanted += "_"
    return wanted
