"""Time Krippendorff's alpha over a million ratings, from a CSV file, beside the plain way.

    python benchmarks/agreement.py [RATINGS]

`tarab agreement` also resamples for intervals, looks for outlying raters and writes its report. The plain way
pivots the file with pandas and gives the matrix of listeners by tracks to the krippendorff package. It is left
out where the package's arrays would take over 4 GB. The ratings are synthetic. Each run is a new process.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

PLAIN = """
import sys, krippendorff, pandas
matrix = pandas.read_csv(sys.argv[1]).pivot(index="listener", columns="track", values="joy")
print(krippendorff.alpha(matrix.to_numpy(), level_of_measurement="ordinal"))
"""
FUNCTION = """
import sys, tarab, tarab.research.agreement as agreement
print(agreement.alphas(tarab.load_annotations(sys.argv[1])).alpha[0])
"""


def write(file, ratings, tracks, listeners):
    """Each track is rated from 1 to 5 by a run of listeners that starts at random."""
    rng, track = np.random.default_rng(0), np.arange(ratings) % tracks
    listener = (rng.integers(listeners, size=tracks)[track] + np.arange(ratings) // tracks) % listeners
    joy = (rng.normal(3, 1, tracks)[track] + rng.normal(0, 1, ratings)).round().clip(1, 5).astype(int)
    table = pd.DataFrame({"listener": listener, "track": track, "joy": joy}).sample(frac=1, random_state=0)
    table.to_csv(file, index=False)


def measure(name, command, read=float):
    began, process = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.PIPE)
    printed, used = process.stdout.read(), os.wait4(process.pid, 0)[2]
    seconds, megabytes = (
        time.perf_counter() - began,
        used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
    )
    processor = used.ru_utime + used.ru_stime
    print(
        f"  {name:16} {seconds:5.1f} s ({processor:.1f} s of CPU) {megabytes:6.0f} MB  alpha {read(printed):.6f}"
    )


def main(ratings=1_000_000):
    tarab = shutil.which("tarab", path=Path(sys.executable).parent)
    for tracks, listeners in ((100, ratings // 100), (ratings // 100, 2000), (ratings // 4, ratings // 20)):
        with tempfile.TemporaryDirectory() as folder:
            write(file := Path(folder, "ratings.csv"), ratings, tracks, listeners)
            print(f"{ratings:,} ratings of {tracks:,} tracks by {listeners:,} listeners")
            command = [tarab, "agreement", file, "--out", Path(folder, "out"), "--json"]
            measure("tarab agreement", command, lambda printed: json.loads(printed)["alpha"][0]["joy"])
            measure("alphas()", [sys.executable, "-c", FUNCTION, file])
            if (gigabytes := 8 * 3 * tracks * listeners / 1e9) < 4:
                measure("the plain way", [sys.executable, "-c", PLAIN, file])
            else:
                print(f"  the plain way would need {gigabytes / 3:,.0f} GB for its matrix alone")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
