"""The jobs, and the targets that compare them."""

from typing import NamedTuple


class Job(NamedTuple):
    """A function of `benchmarks.ours` or `benchmarks.peers`, on one model."""

    function: str
    family: str
    size: int

    def __str__(self) -> str:
        return f"{self.function} {self.family}({self.size})"


class Target(NamedTuple):
    """Our time is to be at most `most` times the other's. With no `most`, it is only compared."""

    group: str
    ours: Job
    other: Job
    most: float | None = None

    @property
    def same_question(self) -> bool:
        return self.other.function.startswith("peers") and self.ours[1:] == self.other[1:]


def _against(
    group: str, ours: str, peer: str, family: str, size: int, most: float | None
) -> Target:
    return Target(
        group, Job(f"ours.{ours}", family, size), Job(f"peers.{peer}", family, size), most
    )


def _scaled(function: str, family: str, size: int, larger: int) -> Target:
    name = f"ours.{function}"
    return Target("scale", Job(name, family, larger), Job(name, family, size))


_GARNET = Job("ours.optimum", "garnet", 1000)
_GRID = Job("ours.optimum", "slippery", 40)

TARGETS = [
    _against("storm", "optimum", "storm_optimum", "garnet", 300, 1 / 100),
    _against("storm", "optimum", "storm_optimum", "slippery", 40, 1 / 100),
    _against("storm", "optimum", "storm_optimum", "acyclic", 5000, 1.5),
    _against("storm", "check_command", "storm_optimum", "garnet", 240, 1 / 10),
    _against("quantecon", "optimum", "quantecon_optimum", "garnet", 1000, 3),
    _against("sympy", "optimum", "sympy_optimum", "garnet", 1000, 1 / 30),
    _against("sympy", "optimum", "sympy_last_round", "garnet", 1000, None),
    _against("sympy", "threshold", "sympy_gamma_star", "garnet", 50, 1 / 50),
    Target("own", Job("ours.threshold", "garnet", 200), _GARNET, 10),
    Target("own", Job("ours.is_equilibrium", "slippery", 40), _GRID, 3),
    Target("own", Job("ours.all_equilibria", "slippery", 6), _GARNET, 25),
    Target("own", Job("ours.all_equilibria", "slippery", 10), _GARNET),
    Target("own", Job("ours.check_command", "garnet", 10), Job("ours.imports", "garnet", 10), 1.5),
    # Ten times the states.
    _scaled("optimum", "garnet", 300, 3000),
    _scaled("optimum", "garnet", 1000, 10_000),
    _scaled("optimum", "slippery", 40, 126),
    _scaled("optimum", "acyclic", 5000, 50_000),
    _scaled("middle_optimum", "chain", 5000, 50_000),
    _scaled("check_command", "garnet", 240, 2400),
    _scaled("threshold", "garnet", 50, 500),
    _scaled("is_equilibrium", "slippery", 40, 126),
    _scaled("all_equilibria", "slippery", 10, 32),
]
