"""The `exactspe` command. Each subcommand is a module here, imported only when it is wanted."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from exactspe.errors import InputError, Undecided

_COMMANDS = ("check", "solve", "sweep", "new", "convert", "recheck", "learn")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"exactspe.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)
        except Undecided as reason:
            click.echo(f"undecided: {reason}", err=True)
            ctx.exit(3)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exactspe")
def main() -> None:
    """Prove or refute claims about finite Markov decision processes, in exact arithmetic."""
    # A count of policies can be longer than Python prints by default.
    sys.set_int_max_str_digits(0)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
