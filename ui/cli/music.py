"""Commands about music: add, tracks, predict and features."""

from pathlib import Path

import click

from tarab.ui.cli import options, output

_HEARD = "quadrant", "arousal", "valence"


@click.command()
@click.argument("target")
@options.origin
@options.audio
@click.option("--region", help="Label the music with this region, or search an archive for it.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="The most tracks to download.")
@options.as_json
def add(
    target: str, origin: Path | None, audio: Path | None, region: str | None, limit: int | None, as_json: bool
) -> None:
    """Add music to the library.

    TARGET is a folder, a file, an M3U playlist, an Internet Archive or Wikimedia Commons address, or one
    of trompa, starter, archive, commons and practice.
    """
    from tarab.recommender.library import Library

    with output.progress() as progress:
        outcome = Library().add(
            target, origin=origin, audio=audio, region=region, limit=limit, progress=progress
        )
    if as_json:
        output.print_json(outcome.row())
    else:
        click.echo(outcome)
    if outcome.failed and not outcome.added + outcome.unchanged:
        raise SystemExit(1)


@click.command()
@click.option("--listener", metavar="NAME", help="As this listener's model hears them.")
@options.committee
@options.as_json
def tracks(listener: str | None, committee: str, as_json: bool) -> None:
    """List the library."""
    library = output.library()
    if listener is None:
        found = library.tracks(committee=committee)
    else:
        found = library.listener(listener, committee=committee).tracks()
    output.print_tracks([one.row() for one in found], as_json, *_HEARD)
    if not found:
        click.echo("The library is empty; add music with `tarab add`.", err=True)


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@options.as_json
def predict(files: tuple[Path, ...], as_json: bool) -> None:
    """Analyse files without storing them."""
    from tarab.recommender import predicting

    with output.progress() as progress:
        found = predicting.predict(*files, progress=progress)
    output.print_tracks([one.row() for one in found], as_json, *_HEARD)
    raise SystemExit(int(bool(progress.failures)))


@click.command()
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@click.option("--out", required=True, type=options.PATH, help="A .csv or .parquet file.")
@click.option("--view", default="opensmile", help="opensmile, embedding, musicnn:WHEEL or hf:MODEL[@LAYER].")
@click.option("--as-published", is_flag=True, help="openSMILE on whole files, with the paper's settings.")
@options.as_json
def features(files: tuple[Path, ...], out: Path, view: str, as_published: bool, as_json: bool) -> None:
    """Write features, a row for each window."""
    from tarab.research.feature_files import write_features

    with output.progress() as progress:
        count = write_features(files, out, view, as_published=as_published, progress=progress)
    if as_json:
        output.print_json({"files": count, "failed": [failure.row() for failure in progress.failures]})
    elif count:
        click.echo(f"Wrote the features of {count:,} files to {out}.")
    raise SystemExit(int(bool(progress.failures)))


COMMANDS = add, tracks, predict, features
