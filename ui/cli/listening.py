"""Commands about listeners: ask, answer, recommend, import and export."""

from pathlib import Path

import click

from tarab.files import write_file
from tarab.recommender.emotions import QUADRANTS
from tarab.ui.cli import options, output


@click.command()
@options.listener
@click.option("-n", default=1, show_default=True, help="How many.")
@click.option("--strategy", help="mc, hc, mix, rand or info. By default the one that measures best.")
@click.option(
    "--balanced/--unbalanced", default=True, help="Take the quadrants in turn (the default), or not."
)
@click.option("--explain", is_flag=True, help="Show the members' votes and the score that chose each.")
@options.committee
@options.as_json
def ask(
    listener: str, n: int, strategy: str | None, balanced: bool, explain: bool, committee: str, as_json: bool
) -> None:
    """Choose the next excerpts to rate."""
    loop = output.library().listener(listener, committee=committee)
    questions = loop.ask(n, strategy=strategy, balanced=balanced)
    rows = [question.row() | (question.reasons() if explain else {}) for question in questions]
    output.print_tracks(rows, as_json, *(("strategy", "score") if explain else ()))
    for question in questions if explain and not as_json else ():
        click.echo()
        votes = {**question.votes, f"{question.strategy} table": question.table or {}}
        name = question.track.id
        output.print_table((name, *QUADRANTS), ({name: who, **vote} for who, vote in votes.items()))


@click.command()
@options.listener
@click.argument("track")
@click.argument("quadrant")
@click.option("--emotion", help="One of the eleven words, such as joy or peace.")
@options.as_json
def answer(listener: str, track: str, quadrant: str, emotion: str | None, as_json: bool) -> None:
    """Record an answer.

    TRACK is an id or a path. QUADRANT is Q1 (energetic, positive), Q2 (energetic, negative), Q3 (calm,
    negative) or Q4 (calm, positive).
    """
    from tarab.recommender.library import Library

    given = Library().listener(listener).answer(track, quadrant, emotion=emotion)
    if as_json:
        output.print_json({name: getattr(given, name) for name in ("track", "quadrant", "emotion", "kind")})
    else:
        click.echo(f"Recorded {given.quadrant} for {given.track} ({given.kind}).")


@click.command()
@options.listener
@click.option("--region")
@click.option("--quadrant", help="Q1, Q2, Q3 or Q4.")
@click.option("-n", type=int, help="How many in all. By default one a quadrant.")
@click.option("--out", type=options.PATH, help="Also write a playlist: .m3u8, .xspf or .csv.")
@options.committee
@options.as_json
def recommend(
    listener: str,
    region: str | None,
    quadrant: str | None,
    n: int | None,
    out: Path | None,
    committee: str,
    as_json: bool,
) -> None:
    """Recommend tracks that the listener has not met."""
    from tarab.recommender.playlists import writer_for

    writer = writer_for(out.suffix) if out else None
    picks = (
        output.library()
        .listener(listener, committee=committee)
        .recommend(n, region=region, quadrant=quadrant)
    )
    output.print_tracks([pick.row() for pick in picks], as_json, "recommended_for", "quadrant")
    if out and writer:
        write_file(out, writer([pick.track for pick in picks]))


@click.command("import")
@click.argument("file", type=options.PATH)
@options.as_json
def import_(file: Path, as_json: bool) -> None:
    """Read answers from a CSV or XLSX file.

    It needs the columns listener, track and quadrant, and may have emotion, kind, player and time.
    """
    from tarab.recommender.importing import import_answers
    from tarab.recommender.library import Library

    done = import_answers(Library(), file)
    if as_json:
        output.print_json(vars(done))
    else:
        click.echo(f"Imported {done.added:,} answers; {done.unchanged:,} were there already.")


@click.command()
@click.argument("folder", type=options.PATH)
@click.option("--research", is_flag=True, help="Only what may be published.")
@options.as_json
def export(folder: Path, research: bool, as_json: bool) -> None:
    """Write the library's tables as CSV files."""
    from tarab.recommender import exporting
    from tarab.recommender.library import Library

    counts = exporting.export(Library(), folder, research=research)
    if as_json:
        output.print_json(counts)
    else:
        click.echo(f"Wrote {', '.join(f'{count:,} {name}' for name, count in counts.items())} to {folder}.")


COMMANDS = ask, answer, recommend, import_, export
