"""Time the listening loop through Python, the command and the page, on a library and on 30 times as much.

    python benchmarks/loop.py DATA_FOLDER

DATA_FOLDER holds a library of audio files, and is not changed. The page needs `chromium` on the PATH.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

import tarab
from tarab.recommender.store import schema, tracks
from tarab.recommender.store.database import put

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.app import App, at_excerpt, button, join

MOVED_ON = "old => !document.body.innerText.includes(old) && document.querySelector('audio')"


def show(name, work, times=1):
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    print(f"  {name}: {1000 * np.median(seconds):.0f} ms", flush=True)


def multiply(library, times):
    """Copies of every track, each with its own features and a link to the file."""
    with library.database.write() as connection:
        known = list(tracks.load(connection).values())
        features = connection.execute(schema.features.select()).mappings().all()
        spans = connection.execute(schema.excerpts.select()).mappings().all()
        for copy in range(1, times):
            copies = [replace(t, id=f"{t.id}-{copy}", content=f"{t.content}-{copy}") for t in known]
            tracks.save(connection, copies)
            for table, rows in ((schema.features, features), (schema.excerpts, spans)):
                put(connection, table, [{**row, "content": f"{row['content']}-{copy}"} for row in rows])
            for track in copies:
                (link := library.config.home / track.id).symlink_to(track.path)
                put(connection, schema.files, [{"path": bytes(link), "stamp": "", "content": track.content}])


def python(library, committees):
    for committee in committees:
        loop = library.listener(f"Python {committee}", committee=committee)
        loop.ask()  # loads what the commands below pay for each time
        show(
            f"Python, {committee}, question and answer",
            lambda loop=loop: loop.answer(loop.ask()[0].track.id, "Q1"),
            20,
        )
        show(f"Python, {committee}, recommendation", loop.recommend, 3)


def commands(library):
    track = library.tracks()[0].track.id
    for command in (
        "--help",
        "tracks",
        "ask --listener A",
        f"answer --listener A {track} Q1",
        "recommend --listener A",
    ):
        arguments = [sys.executable, "-m", "tarab", *command.split()]
        show(
            f"tarab {command.split()[0]}",
            lambda a=arguments: subprocess.run(a, check=True, capture_output=True),
        )


def page(library, name):
    app, seconds = App(library.config.home / "app.log"), []
    try:
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            expect.set_options(timeout=60_000)
            join(tab, app.url, name)
            for number in range(1, 11):
                at_excerpt(tab, number)
                tab.get_by_text("Calm", exact=True).click()
                tab.get_by_text("Positive", exact=True).click()
                button(tab, "Peace").hover()
                start = time.perf_counter()
                button(tab, "Peace").click()
                tab.wait_for_function(MOVED_ON, arg=f"Excerpt {number} of")
                seconds.append(time.perf_counter() - start)
            expect(button(tab, "Agree")).to_have_count(4)
    finally:
        app.kill()
    print(f"  Page, last tap until it moves on: {1000 * np.median(seconds):.0f} ms", flush=True)


def main(folder):
    with tempfile.TemporaryDirectory() as home:
        shutil.copy(Path(folder, "library.sqlite"), home)
        os.environ |= {"TARAB_HOME": home, "TARAB_OFFLINE": "1"}
        for times, committees in ((1, ["adaptive", "paper"]), (30, ["adaptive"])):
            multiply(library := tarab.Library(), times)
            print(f"{len(tarab.Library().tracks()):,} tracks")
            python(library, committees)
            commands(library)
            page(library, f"Page {times}")


if __name__ == "__main__":
    main(*sys.argv[1:])
