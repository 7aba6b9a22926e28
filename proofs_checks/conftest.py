"""A search's test also fails if the page gives other counts than this run did."""

import pytest

from proofs_checks.manual import COMMAND, PAPERS, search_line, split_source


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    result = getattr(item, "result", None)
    if result is None or "search" not in result.details:
        return
    (paper,) = (paper for paper in PAPERS if paper.folder == item.path.resolve().parent)
    rows = paper.rows()
    name, part = split_source(result.claim.source, rows)
    line = search_line(part, result, item.path)
    if line not in rows[name]:
        pytest.fail(f"{paper.page.name} is stale: {name} lacks `{line}`. Run `{COMMAND}`", False)
