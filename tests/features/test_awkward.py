"""Files as people really have them, and files that only look like audio."""

import io
import os
import struct

import av
import numpy as np
import pytest

from support.server import Reply
from support.sound import RATE, save, tone, tune
from tarab.errors import AudioError
from tarab.features import excerpt
from tarab.features.decode import open_file
from tarab.recommender.sources.folder import audio_files


def heard(path):
    with open_file(path) as recording:
        return excerpt.choose(recording)


def pitch(path):
    _, audio = heard(path)
    return np.abs(np.fft.rfft(audio.samples)).argmax() / audio.seconds


def mux(kind, codec, *signals, layout="mono", picture=False):
    """A file with a stream for each signal, after a picture if one is asked for."""
    with av.open(file := io.BytesIO(), "w", format=kind) as container:
        if picture:
            cover = container.add_stream("mjpeg", width=16, height=16, pix_fmt="yuvj420p")
            cover.disposition = av.stream.Disposition.attached_pic
        streams = [container.add_stream(codec, rate=RATE, layout=layout) for _ in signals]
        if picture:
            container.mux(cover.encode(av.VideoFrame(16, 16, "yuvj420p")) + cover.encode(None))
        for stream, signal in zip(streams, signals, strict=True):
            frame = av.AudioFrame.from_ndarray(np.atleast_2d(signal), format="fltp", layout=layout)
            frame.rate, frame.pts = RATE, 0
            container.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


A, B = tone(2, 1000), tone(2, 300)


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: mux("mp4", "aac", A, B), id="two streams"),
        pytest.param(lambda: mux("mp4", "alac", A, picture=True), id="lossless with cover art"),
        pytest.param(
            lambda: mux("flac", "flac", np.outer(np.eye(6, dtype="f4")[2], A), layout="5.1"), id="centre only"
        ),
        pytest.param(lambda: mux("wav", "pcm_f32le", 30 * A), id="over full scale"),
        pytest.param(lambda: mux("wav", "pcm_f32le", 1e35 * A), id="near the largest float"),
        pytest.param(lambda: mux("wav", "pcm_f32le", np.where(A > 0.29999, np.nan, A)), id="not a number"),
        pytest.param(lambda: mux("adts", "aac", tone(8, 1000))[:9000], id="cut off"),
        pytest.param(
            lambda: (whole := mux("flac", "flac", tone(100, 1000)))[: len(whole) // 20], id="cut off early"
        ),
    ],
)
def test_an_odd_file_is_heard_whatever_its_name(tmp_path, make):
    (tmp_path / "a.mp3").write_bytes(make())
    assert pitch(tmp_path / "a.mp3") == pytest.approx(1000, abs=1)


def test_a_silent_lead_in_is_left_out(tmp_path):
    span, _ = heard(save(tmp_path / "a.flac", np.concatenate([np.zeros(8 * RATE), tune(4)])))
    assert (span.start, span.seconds) == (8, pytest.approx(4, abs=0.25))


@pytest.mark.parametrize(
    ("title", "read"),
    [
        (b"0", "0"),
        (b"=1+1 <b>*x*</b>", "=1+1 <b>*x*</b>"),
        (b"a\n\x1b[2Jb", "a [2Jb"),
        (b"caf\xe9", "caf\ufffd"),
    ],
)
def test_a_tag_is_one_line_of_text(tmp_path, title, read):
    path = save(tmp_path / "a.flac", A, tags={"title": "?" * len(title)})
    path.write_bytes(path.read_bytes().replace(b"title=" + b"?" * len(title), b"title=" + title))
    with open_file(path) as recording:
        assert recording.tag("title") == read


def test_what_is_not_music_is_passed_over_and_a_loop_ends(tmp_path):
    (music := tmp_path / "music" / "deep").mkdir(parents=True)
    for name in ("music/deep/a.OGG", "music/._a.mp3", "music/notes.txt", "outside.mp3"):
        (tmp_path / name).touch()
    for name, target in {"up": "..", "above": "../..", "self": "self"}.items():
        (music / name).symlink_to(target)
    assert list(audio_files(music.parent)) == [music / "a.OGG"]


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.mp3")
    with pytest.raises(AudioError, match="not a file"):
        heard(tmp_path / "a.mp3")


def referring_movie(target):
    """A QuickTime file whose samples lie in `target`, to which an alias points."""
    data = mux("mov", "pcm_s16le", A)
    name = target.encode()
    name += b"\0" * (len(name) % 2)
    record = bytes(10 + 28 + 12 + 64 + 16) + struct.pack(">hh", 1, 1) + bytes(16)
    record += struct.pack(">hh", 2, len(name)) + name + struct.pack(">hh", -1, 0)
    alias = struct.pack(">I4sI", 12 + len(record), b"alis", 0) + record
    start = data.rindex(b"dref") + 12
    changed = bytearray(data[:start] + alias + data[start + 12 :])
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = data.rindex(box) - 4
        changed[at : at + 4] = (int.from_bytes(data[at : at + 4]) + len(alias) - 12).to_bytes(4)
    return bytes(changed)


DISGUISES = {
    "hls": "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n".format,
    "concat": "ffconcat version 1.0\nfile '{}'\n".format,
    "dash": (
        '<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static" '
        'profiles="urn:mpeg:dash:profile:isoff-on-demand:2011" mediaPresentationDuration="PT2S"><Period>'
        '<AdaptationSet mimeType="audio/mp4"><Representation id="1" bandwidth="1"><BaseURL>{}</BaseURL>'
        "</Representation></AdaptationSet></Period></MPD>"
    ).format,
    "mov": referring_movie,
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_file_dressed_as_audio_opens_no_other_file_or_address(tmp_path, serve, disguise):
    (tmp_path / "other.mov").write_bytes(sound := mux("mov", "pcm_s16le", A))
    server = serve(lambda call: Reply(sound))
    for target in ("other.mov", str(tmp_path / "other.mov"), f"{server.url}/other.mov"):
        made = DISGUISES[disguise](target)
        for name in ("a.mp3", "a.m3u8", "a.mpd", "a.mov"):
            (tmp_path / name).write_bytes(made if isinstance(made, bytes) else made.encode())
            with pytest.raises(AudioError, match="damaged"):
                heard(tmp_path / name)
    assert server.calls == []


@pytest.mark.parametrize(("disguise", "options"), [("concat", {}), ("mov", {"enable_drefs": "1"})])
def test_those_disguises_do_lead_an_unguarded_decoder_to_the_other_file(tmp_path, disguise, options):
    (tmp_path / "other.mov").write_bytes(mux("mov", "pcm_s16le", A))
    made = DISGUISES[disguise]("other.mov")
    (tmp_path / "a.mp3").write_bytes(made if isinstance(made, bytes) else made.encode())
    with av.open(str(tmp_path / "a.mp3"), container_options=options) as container:
        assert sum(frame.samples for frame in container.decode(audio=0)) == len(A)
