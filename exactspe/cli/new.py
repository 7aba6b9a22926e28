"""`exactspe new`."""

from importlib.resources import files
from pathlib import Path

import click

from exactspe.formats.case.reader import SUFFIX
from exactspe.formats.files import write_new


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=f"model{SUFFIX}")
def new(file: Path) -> None:
    """Write a commented starter file, named so that pytest finds it. It never overwrites one."""
    if not (file.name.endswith(SUFFIX) or file.exists()):
        file = file.with_name(file.name.removesuffix(".yaml").removesuffix(".case") + SUFFIX)
    write_new(file, files("exactspe.cli").joinpath("starter.yaml").read_text(encoding="utf-8"))
    click.echo(f"Wrote {file}. Try `exactspe solve {file}` and `exactspe check {file}`.")
