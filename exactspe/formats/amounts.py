"""The numbers of a model, which are read at once if they are plain and later if they are not."""

from collections.abc import Mapping
from typing import TypeAlias

from flint import fmpq
from yaml import Node

from exactspe.claims.case import NumberOf
from exactspe.claims.syntax import Expression, parse
from exactspe.errors import InputError
from exactspe.formats.yaml_nodes import entries_of, line_of, text_of
from exactspe.numbers.rationals import read_plain
from exactspe.numbers.real import Real

Amount: TypeAlias = fmpq | Expression


class Amounts:
    """Reads a model's numbers, and notes the names that they use."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._plain: dict[str, fmpq] = {}

    def read(self, node: Node, what: str) -> Amount:
        text = text_of(node, what)
        if text in self._plain:
            return self._plain[text]
        try:
            plain = read_plain(text)
        except InputError as error:
            raise InputError(error.cause, line=line_of(node)) from None
        if plain is not None:
            return self._plain.setdefault(text, plain)
        if not text:
            raise InputError(f"{what} is missing", line=line_of(node))
        expression = parse(text, line_of(node))
        self.names |= expression.names
        return expression

    def read_each(self, node: Node, what: str) -> dict[str, Amount]:
        entries = entries_of(node, what)
        return {
            name: self.read(value, f"{what}, for {name},") for name, (_, value) in entries.items()
        }


def value_of(amount: Amount, number: NumberOf) -> Real:
    return amount if isinstance(amount, fmpq) else number(amount)


def values_of(amounts: Mapping[str, Amount], number: NumberOf) -> dict[str, Real]:
    return {name: value_of(amount, number) for name, amount in amounts.items()}
