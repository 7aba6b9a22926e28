import click
import pytest

from exactspe.cli import main
from scripts.api_stub import stub
from scripts.function_reference import reference
from tests.helpers import ROOT


def test_the_function_reference_is_not_stale():
    assert (ROOT / "docs" / "functions.md").read_text(encoding="utf-8") == reference()


def test_the_types_of_the_methods_are_not_stale():
    assert (ROOT / "exactspe" / "api" / "checks.pyi").read_text(encoding="utf-8") == stub()


@pytest.mark.parametrize("name", main.list_commands(None))
def test_the_manual_names_every_option_of_every_command(name):
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    parameters = main.get_command(None, name).params
    options = [parameter.opts[0] for parameter in parameters if isinstance(parameter, click.Option)]
    assert [word for word in [f"exactspe {name}", *options] if word not in manual] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if page.name not in readme] == []
