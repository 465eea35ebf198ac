import re
from pathlib import Path

from support import ROOT


def test_the_tutorial_runs_and_writes_what_it_says():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.DOTALL)
    exec("\n".join(blocks), {})
    for name in (
        "agreement/alpha.tex",
        "agreement/intervals.pdf",
        "datasheet/map.svg",
        "published/answers.csv",
    ):
        assert Path(name).stat().st_size
