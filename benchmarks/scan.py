"""Time a folder scan beside the plain way, on the same files in one run.

    python benchmarks/scan.py FOLDER [FILES]

The plain way takes 30 s of each file in turn, runs one `Smile` object for the descriptors and one for their
deltas, and makes the windows with pandas. It computes no embedding and stores nothing.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import opensmile
import pandas as pd

from tarab.features.decode import open_file
from tarab.recommender.sources.folder import audio_files


def plain(files, rate):
    levels = opensmile.FeatureLevel.LowLevelDescriptors, opensmile.FeatureLevel.LowLevelDescriptors_Deltas
    smiles = [opensmile.Smile(opensmile.FeatureSet.ComParE_2016, level) for level in levels]
    for path in files:
        with open_file(path) as recording:
            samples = recording.read(0, 30, rate).mean(axis=0).clip(-1, 0.999)
        frames = pd.concat(
            [smile.process_signal(samples, rate).reset_index(drop=True) for smile in smiles], axis=1
        )
        parts = (frames.iloc[start : start + 101] for start in range(0, len(frames) - 100, 50))
        pd.DataFrame([pd.concat([part.mean(), part.std()]).to_numpy() for part in parts])


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def main(folder, count="100"):
    with tempfile.TemporaryDirectory() as scratch:
        (music := Path(scratch, "music")).mkdir()
        found = list(audio_files(Path(folder)))[: int(count)]
        files = [Path(shutil.copy(path, music / f"{n}{path.suffix}")) for n, path in enumerate(found)]
        code = "import sys, tarab; print(tarab.Library(sys.argv[1]).add(sys.argv[2]))"
        command = [sys.executable, "-c", code, Path(scratch, "home"), music]
        ours, again = (timed(subprocess.run, command, check=True) for _ in range(2))
        print(f"Tarab, from process start: {ours:.1f} s for {len(files)} files; unchanged, {again:.1f} s")
        for rate in (22_050, 16_000):
            seconds = timed(plain, files, rate)
            print(f"The plain way at {rate} Hz: {seconds:.1f} s, {seconds / ours:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
