"""From the results of a check to a certificate."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from exactspe.budget import DEFAULT_MAX_WORK, limited
from exactspe.certificates import statement
from exactspe.certificates.answers import Gathering
from exactspe.certificates.conversions import (
    to_fmpq,
    to_model,
)
from exactspe.claims.instance import Instance
from exactspe.claims.results import CaseResult, ClaimResult
from exactspe.errors import ExactspeError
from exactspe.formats.files import write_whole
from exactspe.recheck import claims, document
from exactspe.recheck.outcomes import Rejected, Uncertified, WrongVerdict
from exactspe.specs.case import Verdict


def write_certificate(
    path: Path, results: Sequence[CaseResult], max_work: float = DEFAULT_MAX_WORK
) -> None:
    """Write the claims with their evidence. One that has none is marked, with the reason."""
    cases = [case for result in results for case in _cases(result, max_work)]
    certificate = {"exactspe_certificate": document.VERSION, "cases": cases}
    write_whole(path, json.dumps(certificate, indent=1) + "\n")


def _cases(result: CaseResult, max_work: float) -> Iterator[dict[str, Any]]:
    """One for the file; or, for a family, one for each claim, with its counterexample."""
    case = result.case
    if result.errors or case is None:
        errors = list(map(str, result.errors))
        yield {"file": result.file, "errors": errors, "models": [], "claims": [], "evidence": []}
    if case is not None and case.family is None:
        yield _case(result, Instance(case), result.claims, max_work)
    elif case is not None:
        for claim in result.claims:
            yield _case(result, claim.instance and Instance(claim.instance.case), [claim], max_work)


def _case(
    result: CaseResult, instance: Instance | None, judged: Sequence[ClaimResult], max_work: float
) -> dict[str, Any]:
    assert result.case is not None
    written = statement.case_json(result.file, result.case, instance)
    gathering, entries = Gathering(), []
    evidence: dict[str, Any] = {}
    for one in judged:
        entries.append(entry := statement.claim_json(one))
        if instance is None or one.verdict not in (Verdict.PROVED, Verdict.REFUTED):
            entry["uncertified"] = f"it is {one.verdict}: {one.reason}"
            continue
        gathering.used = {}
        fault = _gather(_Compared(written, entry, gathering, source=instance), max_work)
        # If the re-checker finds the opposite verdict, the certificate must show that too.
        if fault is None or isinstance(fault, WrongVerdict):
            evidence |= gathering.used
        else:
            entry["uncertified"] = str(fault)
    return {**written, "claims": entries, "evidence": list(evidence.values())}


def _gather(instance: "_Compared", max_work: float) -> Exception | None:
    """Verify the claim, which leaves the evidence that it used in `instance.evidence`."""
    try:
        with limited(max_work):
            return document.attempt(
                instance, document.MAX_WORK * max(1, max_work / DEFAULT_MAX_WORK)
            )
    except ExactspeError as reason:
        return reason


@dataclass
class _Compared(claims.Instance):
    """Where `for` changes the model in a way that its written numbers do not show, adds a model."""

    source: Instance | None = None

    def written_model(self) -> Any:
        source = self.source
        assert source is not None
        changed = [name for name in source.model_names if name in self.bindings]
        for name in changed:
            if not isinstance(value := self.bindings[name], Fraction):
                raise Uncertified(
                    f"the model depends on {name}, which is not a plain rational here"
                )
            source = source.bind(name, to_fmpq(value))
        written = super().written_model()
        with suppress(Rejected):
            if written and (
                not changed
                or statement.is_same_model(to_model(self.model_from(written)), source.model)
            ):
                return written
        self.case["models"].insert(0, statement.model_json(source, plainly=True))
        return super().written_model()
