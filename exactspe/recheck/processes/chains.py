"""The Markov chain of a policy, with expected rewards r and transitions P.

A vector leaves out the states that can reach no reward, since every value is 0 there.
"""

from __future__ import annotations

from functools import cached_property

from ..arithmetic import polynomials as p
from ..arithmetic.polynomials import ONE, UNIT, ZERO, Number, Poly
from ..arithmetic.roots import roots
from ..outcomes import require, spend
from .graphs import components, leading_to, leading_to_cycles
from .model import Chances, Model, Policy, Vector, expected, mixed


class Chain:
    def __init__(self, model: Model, policy: Policy) -> None:
        spend(8 * len(policy))
        self.model, self.policy = model, policy
        moves = {s: [(x, model.moves[s][a]) for a, x in on.items()] for s, on in policy.items()}
        self.rewards = {s: p.dot((x, move.reward) for x, move in on) for s, on in moves.items()}
        self.rows = {s: mixed((x, move.to) for x, move in on) for s, on in moves.items()}
        self.ends = {s for s, on in moves.items() if not (on and all(move.to for _, move in on))}
        paying = leading_to(self.rows, [s for s, reward in self.rewards.items() if reward])
        self.paying = {
            s: {u: x for u, x in row.items() if u in paying}
            for s, row in self.rows.items()
            if s in paying
        }
        self._laurent: list[Vector] = []
        self._values: dict[Number, Vector] = {}

    def advance(self, weights: Vector) -> Chances:
        spend(2 + len(weights))
        return mixed((share, self.rows[s]) for s, share in weights.items())

    def ahead(self, x: Vector) -> Vector:
        """Px."""
        return {s: y for s, row in self.paying.items() if (y := expected(row, x))}

    @cached_property
    def components(self) -> list[list[str]]:
        return components(self.paying)

    @cached_property
    def unending(self) -> set[str]:
        """The states from which a reward can come at as late a time as one likes."""
        return leading_to_cycles(self.paying)

    @cached_property
    def anchors(self) -> set[str]:
        """One state of each recurrent class that pays."""
        parts = ((part[0], set(part)) for part in self.components)
        return {
            s
            for s, on in parts
            if all(u not in self.ends and self.rows[u].keys() <= on for u in on)
        }

    @cached_property
    def lasting(self) -> set[str]:
        """The states from which the rewards may never die out."""
        return leading_to(self.paying, self.anchors)

    def _solve(self, x: Vector, rate: Number = ONE) -> Vector:
        """v = x + rate Pv, by elimination. At rate 1, a step into an anchor ends the process."""
        v, cut = Vector(), self.anchors if rate == 1 else ()
        for part in self.components:
            rows = {
                s: {u: rate * c for u, c in self.paying[s].items() if u not in cut} for s in part
            }
            known = {s: x.get(s, ZERO) + expected(rows[s], v) for s in part}
            rows = {s: {u: c for u, c in row.items() if u not in v} for s, row in rows.items()}
            for n, s in enumerate(part):
                spend(len(part))
                if s in rows[s]:
                    scale = 1 / (1 - rows[s].pop(s))
                    rows[s], known[s] = mixed([(scale, rows[s])]), scale * known[s]
                for u in part[n + 1 :]:
                    if (share := rows[u].pop(s, None)) is not None:
                        rows[u] = mixed([(ONE, rows[u]), (share, rows[s])])
                        known[u] += share * known[s]
            for s in reversed(part):
                v[s] = known[s] + expected(rows[s], v)
        return v

    def values(self, rate: Number) -> Vector:
        """The one solution of V = r + rate PV, for a rate below 1 or a chain with no anchors."""
        if rate not in self._values:
            if not p.are_rational([rate]):
                scale = 1 / p.at(self.denominator, rate)
                found = {s: p.at(top, rate) * scale for s, top in self.numerators.items()}
            elif answer := self.model.ask("values", (self, rate), policy=self.policy, gamma=rate):
                found = {s: p.rational(x) for s, x in answer.items()}
                require(found.keys() == self.rows.keys(), "the values are not of just the states")
                for s, x in found.items():
                    onward = self.rewards[s] + rate * expected(self.rows[s], found)
                    holds = x == onward and (s in self.paying or not x)
                    require(holds, f"the value at state {s} does not satisfy its equation")
            else:
                found = self._solve(self.rewards, rate)
            self._values[rate] = found
        return self._values[rate]

    def _average(self, x: Vector) -> Vector:
        """The long-run average of x: in a class, its total between visits over their distance."""
        if not self.anchors:
            return {}
        total, time = self._solve(x), self._solve(dict.fromkeys(self.paying, ONE))
        return self._solve(self.ahead({s: total[s] / time[s] for s in self.anchors}))

    def laurent(self, order: int) -> Vector:
        """c(n), where V is the sum of c(n) (1 - gamma)^n over n >= -1.

        (I - P)c(n) + Pc(n - 1) is r for n = 0, and 0 after. From c(0) on, each averages to 0.
        """
        known = self._laurent
        if not known:
            known += [self._average(self.rewards)] if self.anchors else [{}, self.values(ONE)]
        while len(known) < order + 2:
            rewards = self.rewards if len(known) == 1 else {}
            some = self._solve(mixed([(ONE, rewards), (-ONE, self.ahead(known[-1]))]))
            known.append(mixed([(ONE, some), (-ONE, self._average(some))]))
        return known[order + 1]

    @cached_property
    def _series(self) -> tuple[dict[str, Poly], Poly] | None:
        """Numerators N and a denominator D from the certificate, with N = rD + zPN."""
        if not (answer := self.model.ask("series", self, policy=self.policy)):
            return None
        tops = {s: p.poly(map(p.rational, f)) for s, f in answer["numerators"].items()}
        bottom = p.poly(map(p.rational, answer["denominator"]))
        require(tops.keys() == self.rows.keys(), "the series are not of just the states")
        require(bottom and bottom[0] > 0 and not roots(bottom, ZERO, ONE), "a series has a pole")
        for s, row in self.rows.items():
            onward = p.plus((), bottom, self.rewards[s])
            for u, chance in row.items():
                onward = p.plus(onward, (ZERO, *tops[u]), chance)
            require(onward == tops[s], f"the series at state {s} does not satisfy its equation")
        return tops, bottom

    @cached_property
    def denominator(self) -> Poly:
        """det(I - zP), from the traces of the powers of P by Newton's identities."""
        if self._series:
            return self._series[1]
        result = UNIT
        for part in self.components:
            inside = {s: {u: c for u, c in self.paying[s].items() if u in part} for s in part}
            power, traces, f = inside, [], [ONE]
            for n in range(1, len(part) + 1):
                traces.append(p.dot((ONE, power[s].get(s)) for s in part))
                f.append(p.dot(zip(reversed(f), traces, strict=True)) / -n)
                power = {s: mixed((c, inside[u]) for u, c in power[s].items()) for s in part}
            result = p.times(p.poly(f), result)
        return result

    @cached_property
    def numerators(self) -> dict[str, Poly]:
        """The sum of r(t) z^t is the adjugate of I - zP, times r, over the denominator."""
        if self._series:
            return self._series[0]
        terms, rewards = list[Vector](), {s: x for s, x in self.rewards.items() if x}
        for c in (*self.denominator, *[ZERO] * len(self.paying))[: len(self.paying)]:
            later = self.ahead(terms[-1]) if terms and terms[-1] else {}
            terms.append(mixed([(ONE, later), (c, rewards if c else {})]))
        return {s: p.poly(term.get(s, ZERO) for term in terms) for s in self.paying}


def chain_of(model: Model, policy: Policy) -> Chain:
    return model.remember(policy, lambda: Chain(model, policy))
