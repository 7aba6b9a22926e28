"""Finding misspelt names and wrong calls before anything is evaluated.

Evaluation may stop early, at the first false part of an `and`, and must not hide a slip after it.
"""

import ast
from collections.abc import Collection
from dataclasses import dataclass

from exactspe.checkers.registry import CLAIM_FUNCTIONS, ClaimFunction, Kind
from exactspe.claims.calls import LABEL_KINDS
from exactspe.claims.discounts import NAMED_DISCOUNTS, discount_parts
from exactspe.claims.evaluator import CONSTANTS, function_name, target_of
from exactspe.claims.mathematics import BUILTINS
from exactspe.claims.monotonicity import mentions_delay
from exactspe.errors import InputError, did_you_mean, shortened
from exactspe.language.syntax import is_number, source_of

_SPECIAL_FORMS = {"all": (1, 1), "any": (1, 1), "limit": (3, 3)}
_FUNCTION_NAMES = [*CLAIM_FUNCTIONS, *BUILTINS, *_SPECIAL_FORMS]
_DISCOUNT_NAMES = [*NAMED_DISCOUNTS, "undiscounted"]


@dataclass(frozen=True)
class Vocabulary:
    parameters: Collection[str]
    policies: Collection[str]

    def check(self, node: ast.AST, bound: frozenset[str], labels: frozenset[str] | None) -> None:
        """`labels` is None where the model is not yet known, and any name might be one."""
        if isinstance(node, ast.Name):
            self._check_name(node, bound, labels)
        elif isinstance(node, ast.Constant):
            _check_label(str(node.value), labels)
        elif isinstance(node, ast.Call):
            self._check_call(node, bound, labels)
        elif isinstance(node, (ast.ListComp, ast.SetComp, ast.GeneratorExp)):
            for clause in node.generators:
                self.check(clause.iter, bound, labels)
                bound |= {target_of(clause)}
                for condition in clause.ifs:
                    self.check(condition, bound, labels)
            self.check(node.elt, bound, labels)
        else:
            for child in ast.iter_child_nodes(node):
                self.check(child, bound, labels)

    def free_in_discount(self, node: ast.expr, bound: frozenset[str]) -> list[str]:
        """Check a discount's form, and list its names that have no value."""
        parts = discount_parts(node)
        if parts is None and not mentions_delay(node):
            text = source_of(node.func if isinstance(node, ast.Call) else node)
            raise InputError(
                f"the discount {source_of(node)} is not exponential(gamma), hyperbolic(k), "
                "quasi_hyperbolic(beta, delta), undiscounted, or a formula in t"
                + (
                    did_you_mean(text, _DISCOUNT_NAMES)
                    if text[0].isalpha()
                    else f"; did you mean exponential({text})?"
                )
            )
        free: dict[str, None] = {}
        known = {*bound, *self.parameters, *CONSTANTS, *(["t"] if parts is None else [])}
        for part in [node] if parts is None else parts:
            self.check(part, bound, None)
            if not any(
                isinstance(c, ast.Call) and function_name(c) not in BUILTINS for c in ast.walk(part)
            ):
                free.update(dict.fromkeys(name for name in _operands(part) if name not in known))
        return list(free)

    def _check_name(
        self, node: ast.Name, bound: frozenset[str], labels: frozenset[str] | None
    ) -> None:
        known = (bound, self.parameters, self.policies, CONSTANTS)
        if labels is None or is_number(node) or any(node.id in names for names in (*known, labels)):
            return
        if node.id in _FUNCTION_NAMES:
            raise InputError(f"{node.id} is a function: write {node.id}(...)")
        candidates = [name for names in (*known, labels) for name in names]
        what = "a parameter, a policy, a state or an action" if labels else "a parameter"
        hint = (
            "; write * to multiply" if node.id[0].isdigit() else did_you_mean(node.id, candidates)
        )
        raise InputError(f"{shortened(node.id)} is not {what}{hint}")

    def _check_call(
        self, node: ast.Call, bound: frozenset[str], labels: frozenset[str] | None
    ) -> None:
        name = function_name(node)
        function = CLAIM_FUNCTIONS.get(name)
        _check_shape(node, name, function)
        if name == "limit":
            if not isinstance(variable := node.args[1], ast.Name) or is_number(variable):
                raise InputError("the second argument of limit(expr, g, x) must be a name")
            self.check(node.args[2], bound, labels)
            bound |= {variable.id}
        for keyword in node.keywords:
            if keyword.arg == "under" and (free := self.free_in_discount(keyword.value, bound)):
                raise InputError(
                    f"the discount {source_of(keyword.value)} needs a value for {free[0]}"
                )
        for index, argument in enumerate(node.args):
            takes_label = function is not None and function.positional[index].kind in LABEL_KINDS
            if not (takes_label and isinstance(argument, ast.Name) and argument.id not in bound):
                self.check(argument, bound, labels)
            elif not (argument.id.isdigit() and labels and argument.id.lstrip("0") in labels):
                _check_label(argument.id, labels)


def _operands(node: ast.AST) -> list[str]:
    """The names in an expression, other than those of functions and of its own variables."""
    own = {target_of(part) for part in ast.walk(node) if isinstance(part, ast.comprehension)}
    functions = {id(call.func) for call in ast.walk(node) if isinstance(call, ast.Call)}
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name) and part.id not in own)
    return [name.id for name in names if id(name) not in functions and not is_number(name)]


def _check_label(label: str, labels: frozenset[str] | None) -> None:
    if labels is not None and label not in labels:
        raise InputError(
            f"there is no state or action {shortened(label)!r}{did_you_mean(label, labels)}"
        )


def _check_shape(node: ast.Call, name: str, function: ClaimFunction | None) -> None:
    keywords = ["under"] if name == "limit" else []
    most: int | None
    if function is not None:
        most = len(function.positional)
        fewest = sum(not parameter.is_optional for parameter in function.positional)
        keywords = [p.name for p in function.parameters if p.kind is Kind.WORD]
        keywords += ["under"] * function.uses_discount
    elif name in BUILTINS:
        fewest, most = BUILTINS[name].fewest, BUILTINS[name].most
    elif name in _SPECIAL_FORMS:
        fewest, most = _SPECIAL_FORMS[name]
    elif name in NAMED_DISCOUNTS:
        raise InputError(f"{name}(...) is a discount: give it as `discount:` or as `under=`")
    else:
        raise InputError(f"there is no function {name}{did_you_mean(name, _FUNCTION_NAMES)}")
    count = len(node.args)
    if count < fewest or (most is not None and count > most):
        wanted = (
            f"{fewest}"
            if fewest == most
            else f"{fewest} to {most}"
            if most
            else f"{fewest} or more"
        )
        shown = function.signature if function else name
        raise InputError(f"{shown} takes {wanted} argument{'s' * (wanted != '1')}, not {count}")
    given = [keyword.arg for keyword in node.keywords]
    for keyword in given:
        if keyword not in keywords or given.count(keyword) > 1:
            reason = (
                ", since it does not use the discount" if keyword == "under" not in keywords else ""
            )
            raise InputError(f"{name} does not take {keyword}= here{reason}")
