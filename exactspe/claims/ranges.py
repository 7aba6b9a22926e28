"""The ranges of `for`: a list, or an interval of the reals."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from exactspe.claims.evaluation.evaluator import Evaluator
from exactspe.claims.evaluation.values import Value, members_of
from exactspe.claims.instance import Instance
from exactspe.errors import InputError, located, shortened
from exactspe.language import terms
from exactspe.language.kinds import NUMBER, Kind
from exactspe.language.names import CONSTANTS, Names
from exactspe.language.resolution import resolve_as, resolve_members
from exactspe.language.syntax import Expression
from exactspe.language.terms import Term
from exactspe.numbers.real import INF, NEG_INF
from exactspe.regions.line.cells import Interval


@dataclass(frozen=True)
class Range:
    """Either `members` is given, or one or both ends are, each with whether it is included."""

    name: str
    source: Expression
    members: Term | None = None
    lower: tuple[Term, bool] | None = None
    upper: tuple[Term, bool] | None = None

    @property
    def parts(self) -> list[Term]:
        ends = [end[0] for end in (self.lower, self.upper) if end is not None]
        return ends if self.members is None else [self.members]

    @property
    def is_written_out(self) -> bool:
        """Whether it depends on nothing, so that an empty one can only be a slip."""
        return self.source.names <= {self.name, "range", "inf"}

    @property
    def kind(self) -> Kind:
        return NUMBER if self.members is None else self.members.kind.item

    def resolved(self, names: Names) -> "Range":
        if self.members is not None:
            return replace(self, members=resolve_members(self.members, names))
        lower, upper = (
            end and (resolve_as(NUMBER, end[0], names), end[1]) for end in (self.lower, self.upper)
        )
        return replace(self, lower=lower, upper=upper)

    def interval(self, evaluator: Evaluator) -> Interval:
        (lower, lower_closed), (upper, upper_closed) = (
            (missing, False) if end is None else (evaluator.number(end[0]), end[1])
            for end, missing in ((self.lower, NEG_INF), (self.upper, INF))
        )
        interval = Interval(lower, upper, lower_closed, upper_closed)
        if self.is_written_out and interval.is_empty():
            raise self._empty()
        return interval

    def listed(self, evaluator: Evaluator) -> Iterable[Value]:
        assert self.members is not None
        members = members_of(evaluator.value(self.members), "what follows `in`")
        if self.is_written_out and next(iter(members), None) is None:
            raise self._empty()
        return members

    def bound(self, instance: Instance, value: Value) -> Instance:
        with located(file=instance.case.file, line=self.source.line):
            return instance.bind(self.name, value)

    def _empty(self) -> InputError:
        return InputError(f"the range `{self.source.text}` is empty", line=self.source.line)


def read_ranges(sources: Collection[Expression], parameters: Collection[str]) -> list[Range]:
    ranges: list[Range] = []
    for source in sources:
        bound = [earlier.name for earlier in ranges]
        ranges.append(_read_range(source, bound, parameters))
    return ranges


def _read_range(source: Expression, bound: list[str], parameters: Collection[str]) -> Range:
    term = source.tree
    if isinstance(term, terms.Comparison) and len(term.relations) <= 2:
        operands, relations = term.operands, set(term.relations)
        if term.relations == ("in",):
            if (name := _variable(operands[0], bound)) is not None:
                return Range(name, source, members=operands[1])
        elif relations <= {">", ">="} or relations <= {"<", "<="}:
            free = {i: n for i, part in enumerate(operands) if (n := _variable(part, bound))}
            # In `eps < g`, the variable is the name that is not already a parameter.
            places = (
                [1] if len(operands) == 3 else sorted(free, key=lambda i: free[i] in parameters)
            )
            if places and places[0] in free:
                return _interval(source, term, places[0], free[places[0]])
    raise InputError(
        f"`for: {shortened(source.text)}` is not a range over a new name, "
        "such as `0 <= g < 1`, `k > 0` or `H in range(1, 9)`",
        line=source.line,
    )


def _variable(term: Term, bound: list[str]) -> str | None:
    is_new = isinstance(term, terms.Name) and term.name not in (*bound, *CONSTANTS)
    return term.name if isinstance(term, terms.Name) and is_new else None


def _interval(source: Expression, term: terms.Comparison, place: int, name: str) -> Range:
    operands, closed = term.operands, ["=" in relation for relation in term.relations]
    before = (operands[place - 1], closed[place - 1]) if place else None
    after = (operands[place + 1], closed[place]) if place < len(closed) else None
    rises = "<" in term.relations[0]
    return Range(name, source, lower=before if rises else after, upper=after if rises else before)
