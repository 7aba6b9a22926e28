"""Making a certificate from a case's text, and rechecking one that a test has changed."""

import json

from tests.helpers import run, write_case


def certify(folder, text):
    return certify_file(folder, write_case(folder, text))


def certify_file(folder, *paths):
    run("check", *paths, "--certificate", folder / "made.json")
    return json.loads((folder / "made.json").read_text(encoding="utf-8"))


def recheck(folder, certificate, *options):
    path = folder / "given.json"
    path.write_text(json.dumps(certificate), encoding="utf-8")
    return run("recheck", path, *options)


def outcomes(result):
    """The word that begins each claim's line."""
    lines = result.stdout.splitlines()
    return [line.split()[0] for line in lines if line.startswith("  ") and line[2] != " "]


def claims_of(certificate):
    return [claim for case in certificate["cases"] for claim in case["claims"]]
