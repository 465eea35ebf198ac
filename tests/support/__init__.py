"""What the tests share. Everything that it makes is synthetic."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("TARAB_TEST_DATA", ROOT.parent / "shared" / "data"))


def research_data(name):
    """A folder of public research data, which the project does not contain."""
    folder = DATA / name
    if not folder.is_dir():
        pytest.skip(f"the dataset {name} is not under TARAB_TEST_DATA")
    return folder
