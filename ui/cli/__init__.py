"""The `tarab` command. Each subcommand imports what it needs when it runs, so `--help` is quick."""

from pathlib import Path
from typing import Any

import click

from tarab.errors import TarabError
from tarab.ui.cli import listening, music, studies, upkeep
from tarab.ui.cli.options import committee


class _Tarab(click.Group):
    """Arguments that name no subcommand are the app's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*self.commands, *ctx.help_option_names, "--version")
        return super().parse_args(ctx, args if named else ["app", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TarabError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Tarab, name="tarab", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tarab")
def main() -> None:
    """Music by how you hear its emotion.

    `tarab [FOLDER]` starts the app, and is short for `tarab app [FOLDER]`.
    """


@main.command()
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(1, 65535), help="By default the first free one from 8501.")
@click.option("--no-browser", is_flag=True, help="Don't open a browser.")
@committee
@click.option("--study", is_flag=True, help="Assign each listener mc, hc, mix or rand at random, for good.")
def app(folder: Path | None, port: int | None, no_browser: bool, committee: str, study: bool) -> None:
    """Start the app, adding FOLDER in the background."""
    if folder and not folder.exists():
        raise TarabError(f"There is no folder or command called {folder}; `tarab --help` lists the commands.")
    from tarab.recommender.library import Library
    from tarab.ui.app import Host, serve

    serve(Host(Library(), folder, committee, study), port=port, browser=not no_browser)


for _command in (*music.COMMANDS, *listening.COMMANDS, *studies.COMMANDS, *upkeep.COMMANDS):
    main.add_command(_command)
