import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import tarab
from support.app import MARKED, at_excerpt, button, join, look, rate, see, unlock
from tarab.recommender.emotions import WORDS
from tarab.ui.cli import main

STUDY = """
name = "Three ears"
form = "survey"
information = "A study of <b>emotion</b>."
languages = ["en", "es"]
questionnaire = "items.csv"
tracks = ["home/practice/piece-01.flac", "home/practice/piece-03.flac"]
"""
ITEMS = "Item;Text;Scales;Reversed;Points\nsing;I *sing*;training|general;no;7\nmute;I never play;training;yes;5\n"
TICK = """values => document.querySelectorAll('[role=radiogroup]').forEach(
    (group, line) => group.querySelectorAll('input')[values[line] - 1].click())"""


def value(*arguments, **environment):
    return json.loads(
        CliRunner().invoke(main, [*arguments, "--json"], env=environment, catch_exceptions=False).stdout
    )


def records(library):
    """Without the ids of listeners, and with times to the microsecond."""

    def plain(event):
        return vars(event) | {"listener": 0, "time": pytest.approx(event.time, abs=1e-5)}

    found = (library.listener(name).record() for name in library.listeners())
    return [(replace(one.listener, id=0), [plain(e) for e in (*one.notes, *one.answers)]) for one in found]


def take_the_survey(page, url, number, sound_of):
    join(page, url, f"P{number}", research=True)
    page.get_by_label("Your age").fill(str(30 + number))
    page.get_by_label("Your first language").fill(("Spanish", "Spanish", MARKED)[number])
    for heading in ("About you", "Set your volume", "What the music expresses"):
        see(page, heading)
        button(page, "Continue").click()
    for excerpt in (1, 2):
        at_excerpt(page, excerpt, 2)
        if number == 0 and excerpt == 1:
            button(page, "Save my answer").click()
            see(page, "Please answer every line.")
            look(page, "survey")
        kind = sound_of.setdefault(page.locator("audio").get_attribute("src"), len(sound_of))
        page.evaluate(TICK, [*map(int, ("55511122222444", "11122255444222")[kind])])
        button(page, "Save my answer").click()
    see(page, "I *sing*")
    page.evaluate(TICK, [1 + number, 2])
    button(page, "Finish").click()
    see(page, "You have finished the study")


def test_three_participants_take_a_survey_that_is_exported_imported_and_analysed(
    launch, visitor, practice, outside
):
    Path("study.toml").write_text(STUDY)
    Path("items.csv").write_text(ITEMS)
    app, sound_of = launch("study", "study.toml", TARAB_OFFLINE="1", TARAB_PASSWORD="secret"), {}
    for number, width in enumerate((390, 1280, 1280)):
        take_the_survey(page := visitor(width), app.url, number, sound_of)
    assert practice.listener("P1").record().profile == {
        "age": 31,
        "language": "Spanish",
        "score_training": 6,
        "score_general": 2,
    }

    assert value("export", "all")["ratings"] == 6
    value("import", "all", TARAB_HOME=str(Path("copy").absolute()))
    assert [
        (who, [one | {"time": one["time"].expected} for one in events])
        for who, events in records(tarab.Library("copy"))
    ] == records(practice)
    assert value("export", "open", "--research")["left_out"] == 0
    value("import", "open", TARAB_HOME=str(Path("public").absolute()))
    for home in ("copy", "public"):
        data = tarab.load_annotations("library", config=tarab.Library(home).config)
        assert data.table[list(WORDS)].shape == (6, 11) and sorted(set(data.table.score_training)) == [
            5,
            6,
            7,
        ]
        assert np.allclose(tarab.research.agreement.alphas(data).set_index("variable").alpha[list(WORDS)], 1)

    page.goto(f"{app.url}/research")
    unlock(page, "secret")
    page.get_by_label("Its name, or the path").fill("library")
    button(page, "Open").click()
    see(page, "Answers: 6. Tracks: 2.")
    page.locator("canvas[data-marks]").click()
    expect(page.locator("audio")).to_be_visible()
    look(page, "datasheet")
    page.get_by_role("tab", name="Agreement").click()
    button(page, "Run").click()
    with page.expect_download() as download:
        button(page, "LaTeX").first.click()
    assert "\\begin{" in Path(download.value.path()).read_text()
    assert outside == []


def test_a_study_of_quadrants_assigns_strategies_and_asks_only_its_tracks(launch, visitor, practice, pieces):
    listed = [str(piece) for piece in pieces[:3]]
    Path("s.toml").write_text(
        f'name = "Two"\ntracks = {json.dumps(listed)}\nanswers = 2\nstrategies = ["hc"]\n'
    )
    app, page = launch("study", "s.toml", TARAB_OFFLINE="1"), visitor()
    join(page, app.url, "Ana")
    button(page, "Continue").click()
    for number in (1, 2):
        at_excerpt(page, number, 2)
        rate(page)
    see(page, "You have finished the study")
    record = practice.listener("Ana").record()
    assert (record.listener.strategy, {answer.details["study"] for answer in record.answers}) == (
        "hc",
        {"Two"},
    )
    assert len(record.latest) == 2 and record.latest.keys() < {practice.track(file).id for file in listed}
