import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support import research_data
from support.app import at_excerpt, button, join, rate, settle
from support.export import write_export
from support.sound import save, tune
from support.spotify import Spotify
from tarab.recommender.regions import REGIONS

PLAYING = (
    "() => [...document.querySelectorAll('audio')].some(audio => audio.currentTime > 0.2 && !audio.paused)"
)


def title(page):
    return page.locator(".track strong").first.inner_text()


def test_ten_excerpts_give_four_recommendations_that_outlive_the_server(
    launch, visitor, outside, library, pieces
):
    Path("music").mkdir()
    for piece in pieces[:24]:
        shutil.copy(piece, "music")
    app, page, loop = launch("music"), visitor(), library.listener("Ana")
    join(page, app.url, "Ana")
    at_excerpt(page, 1)
    first = title(page)
    rate(page, "Calm", "Negative", "Sadness")
    at_excerpt(page, 2)
    button(page, "Undo last answer").click()
    at_excerpt(page, 1)
    assert (title(page), loop.record().answers) == (first, [])
    button(page, "Skip").click()
    expect(page.locator(".track strong")).not_to_have_text(first)
    for number in range(1, 11):
        at_excerpt(page, number)
        assert len(loop.record().answers) == number - 1
        page.wait_for_function(PLAYING)
        rate(page)
    expect(button(page, "Agree")).to_have_count(4)
    settle(page)
    page.locator("audio").last.evaluate("audio => audio.play()")
    page.wait_for_function(PLAYING)
    button(page, "Agree").first.click()
    expect(page.get_by_text("You agreed.")).to_be_visible()
    settle(page)
    button(page, "Disagree").first.click()
    button(page, "Calm and positive").click()
    expect(page.get_by_text("to you it is calm and positive")).to_be_visible()

    app.kill()
    app.start()
    page.goto(f"{app.url}/for-you?listener=ana")
    expect(page.get_by_text("to you it is calm and positive")).to_be_visible()
    expect(page.locator("audio")).to_have_count(4)
    record = loop.record()
    given = [(answer.quadrant, answer.kind, answer.emotion) for answer in record.answers]
    assert given == [("Q1", "blind", "joy")] * 10 + [("Q1", "feedback", None), ("Q4", "feedback", None)]
    assert len({one.track for one in (*record.ratings, *record.recommended)}) == 14
    assert outside == []


@pytest.mark.parametrize("published", [False, True])
def test_the_catalogue_plays_through_embeds_once_they_are_allowed(
    launch, visitor, outside, practice, published
):
    practice.add("trompa", origin=research_data("trompa-mer") if published else write_export(Path("export")))
    app, page, loop = launch(), visitor(), practice.listener("Ana")
    join(page, app.url, "Ana")
    at_excerpt(page, 1)
    assert (page.locator("iframe").count(), outside) == (0, [])
    button(page, "Allow these players").click()
    expect(page.locator("iframe")).to_be_visible()
    unplayable = page.locator("iframe").get_attribute("src")
    button(page, "It won’t play").click()
    expect(page.locator("iframe")).not_to_have_attribute("src", unplayable)
    shown = []
    for number in range(1, 11):
        at_excerpt(page, number)
        if number == 6:
            button(page, "Use Muziekweb").click()
            expect(button(page, "Use Spotify")).to_be_visible()
            page.reload()
            at_excerpt(page, number)
        shown.append(page.locator("iframe").get_attribute("src"))
        rate(page, "Calm", "Positive", "Peace")
    page.get_by_text("West Africa", exact=True).click()
    expect(page.locator(".track", has_text="West Africa")).to_have_count(4)
    settle(page)

    def muziekweb(track):
        return f"https://www.muziekweb.nl/Embed/{track.id}?theme=static&color=white"

    record = loop.record()
    rated, picks = (
        [practice.track(one.track) for one in part] for part in (record.answers, record.latest_offers)
    )
    assert {track.region for track in rated} <= set(REGIONS)
    assert [answer.player for answer in record.answers] == ["spotify"] * 5 + ["muziekweb"] * 5
    spotify = [f"https://open.spotify.com/embed/track/{track.ids['spotify']}" for track in rated[:5]]
    assert shown == [*spotify, *map(muziekweb, rated[5:])]
    assert [frame.get_attribute("src") for frame in page.locator("iframe").all()] == list(
        map(muziekweb, picks)
    )
    assert [track.region for track in picks] == ["West Africa"] * 4


def test_with_no_folder_and_no_network_the_practice_set_plays_on_a_phone(launch, visitor):
    app, page = launch(TARAB_OFFLINE="1"), visitor(390, 800)
    join(page, app.url, "Ana")
    at_excerpt(page, 1)
    expect(page.locator(".track")).to_contain_text("synthetic")
    rate(page)
    at_excerpt(page, 2)


def test_a_browser_that_goes_offline_is_offered_files(launch, visitor, practice, export):
    practice.add("trompa", origin=export)
    app, page = launch(), visitor()
    join(page, app.url, "Ana")
    expect(button(page, "Allow these players")).to_be_visible()
    page.evaluate(
        "Object.defineProperty(navigator, 'onLine', {value: false}); dispatchEvent(new Event('offline'))"
    )
    expect(page.locator("audio")).to_be_visible()


def test_tags_stay_text_and_the_library_and_compare_pages_work(launch, visitor, outside, library, pieces):
    marked = "<img src=x> **bold** :smile:"
    save(Path("music/a.flac"), tune(3), tags={"title": marked})
    Path("music/![b](x).mp3").write_bytes(b"x" * 999)
    Path("labels.csv").write_text(
        "file,quadrant\n" + "".join(f"{p},Q{1 + n % 4}\n" for n, p in enumerate(pieces[:20]))
    )
    app, page = launch("music"), visitor()
    join(page, app.url, marked)
    expect(page.locator(".track strong")).to_have_text(marked)
    expect(page.get_by_text(f"Listening as {marked}")).to_be_visible()
    page.get_by_text("Hide titles while I rate").click()
    expect(page.locator(".track")).to_have_count(0)
    page.get_by_role("link", name="Library").click()
    expect(page.get_by_text("Could not be added (1)")).to_be_visible()
    page.get_by_role("link", name="Compare").click()
    page.get_by_label("Dataset", exact=True).fill("labels.csv")
    button(page, "Compare").click()
    with page.expect_download() as download:
        button(page, "Download the report").click()
    assert "Features compared on labels" in Path(download.value.path()).read_text()
    assert outside == []


def test_two_visitors_sign_in_to_spotify_as_themselves(launch, visitor, practice, export, serve, tmp_path):
    spotify = Spotify(serve)
    practice.add("trompa", origin=export)
    code = f"""
import functools, logging, sys
from tarab import Library
from tarab.recommender.spotify import Connection
from tarab.ui.app import Host, serve
logging.basicConfig(level=logging.DEBUG)
connect = functools.partial(Connection, api="{spotify.server.url}/v1/", accounts="{spotify.server.url}")
serve(Host(Library(), connect=connect), port=int(sys.argv[2]), browser=False)
"""
    app, pages = launch(program=("-c", code), TARAB_SPOTIFY_CLIENT_ID="client"), [visitor(), visitor()]
    practice.listener("Ana").recommend()
    for page in pages:
        page.goto(f"{app.url}/for-you?listener=Ana")
        page.locator("summary", has_text="Spotify").click()
        with page.expect_popup() as popup:
            page.get_by_role("link", name="Sign in to Spotify").click()
        expect(popup.value.get_by_text("You are signed in")).to_be_visible()
        popup.value.close()
    for page in reversed(pages):
        button(page, "Save as a private playlist").click()
        expect(page.get_by_text("Saved 4 of 4 tracks")).to_be_visible()
    assert [playlist["owner"] for playlist in spotify.playlists] == [1, 0]
    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not any(secret.encode() in written for secret in (*spotify.tokens, *spotify.refreshers))
