"""Time scans: beside the plain way, on full-length tracks, and of 20,000 unchanged files.

    python benchmarks/scan.py FOLDER WHEEL [DATA_FOLDER]

FOLDER holds MP3 clips, and WHEEL is musicnn's. The library in DATA_FOLDER is grown for the
rescan. The plain way takes 30 s of each file in turn, runs one `Smile` object for the descriptors and one for
their deltas, makes the windows with pandas, and runs musicnn in float32. It stores nothing.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from libraries import grown
from timing import process

from tarab import Library
from tarab.recommender.sources.folder import audio_files

FILES = 100


def plain(folder, wheel):
    import opensmile
    import pandas as pd
    import torch

    from tarab.features.decode import open_file
    from tarab.features.inference import Runner
    from tarab.features.musicnn import load_musicnn

    musicnn = Runner(load_musicnn(Path(wheel)), dtype=torch.float32)
    levels = opensmile.FeatureLevel.LowLevelDescriptors, opensmile.FeatureLevel.LowLevelDescriptors_Deltas
    smiles = [opensmile.Smile(opensmile.FeatureSet.ComParE_2016, level) for level in levels]
    for path in audio_files(Path(folder)):
        with open_file(path) as recording:
            samples, low = (
                recording.read(0, 30, rate).mean(axis=0).clip(-1, 0.999) for rate in (22_050, 16_000)
            )
        frames = pd.concat(
            [smile.process_signal(samples, 22_050).reset_index(drop=True) for smile in smiles], axis=1
        )
        parts = (frames.iloc[start : start + 101] for start in range(0, len(frames) - 100, 50))
        pd.DataFrame([pd.concat([part.mean(), part.std()]).to_numpy() for part in parts])
        musicnn([low])


def repeated(clips, folder, seconds):
    """Each clip's packets, looped or cut to a length."""
    folder.mkdir()
    for number, clip in enumerate(clips):
        loop = ["-stream_loop", "-1", "-i", clip, "-map", "0:a", "-c", "copy", "-t", str(seconds)]
        subprocess.run([shutil.which("ffmpeg"), "-v", "fatal", *loop, folder / f"{number}.mp3"], check=True)
    return folder


def show(name, figures, against=None):
    wall, cpu, peak = figures
    ratio = (
        f"; {wall / against[0]:.2f} times as long, {cpu / against[1]:.2f} times the CPU" if against else ""
    )
    print(f"  {name}: {wall:.1f} s, {cpu:.1f} CPU s, {peak:.2f} GB{ratio}", flush=True)
    return figures


def main(folder, wheel, seed=None):
    def add(music, home=None):
        return process("-m", "tarab", "add", music, home=home or music.with_suffix(".home"))

    clips = list(audio_files(Path(folder)))[-FILES:]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        print(f"{len(clips)} files, from the start of the process")
        ours = show("Tarab, clips of 30 s", add(short := repeated(clips, scratch / "short", 30)))
        show("The plain way", process(__file__, "--plain", short, wheel), ours)
        show("Tarab, tracks of 5 minutes", add(repeated(clips, scratch / "long", 300)), ours)
        one = show("Tarab, one clip", add(repeated(clips[:1], scratch / "one", 30)))
        show("Tarab, one file of 90 minutes", add(repeated(clips[:1], scratch / "set", 5400)), one)
        if seed:
            home = grown(Path(seed), scratch / "grown", 20_000 + len(Library(seed).tracks()), windows=False)
            files = len(list((home / "music").iterdir()))
            show(f"Rescan of {files:,} unchanged files", add(home / "music", home))


if __name__ == "__main__":
    plain(*sys.argv[2:]) if sys.argv[1] == "--plain" else main(*sys.argv[1:])
