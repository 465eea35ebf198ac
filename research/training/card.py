"""The model card that `tarab train` writes beside the weights."""

import shlex
from collections.abc import Sequence

from tarab.checkpoints import ENCODER, MEMBERS
from tarab.research.report import Report

CARD = "CARD.md"

_TEXT = """# {title}

Use them by setting `TARAB_CHECKPOINTS` to this folder.

- `{encoder_file}`: {encoder}. It has seen no emotion label.
- `{members_file}`: {members} on {tracks} tracks. {credit}.

## Command

```
{command}
```

## Scores

{method}

| Measure | View | Score | 95% interval |
|---|---|---|---|
{scores}

## Licences and limits

- openSMILE's licence is non-commercial, and so is that of most of emoMusic, which the shipped checkpoints were
  trained on. The teacher, musicnn (Pons and Serra), is under the ISC licence.
- The teacher and the shipped checkpoints were trained on Western music. The scores hold for music and
  listeners like this dataset's.
"""


def card(report: Report, command: Sequence[str]) -> str:
    about, scores = report.about, report.sections[0]
    heard = ", ".join(f"{name} {value:.4g}" for name, value in about["distillation"].items())
    row = "| {measure} | {view} | {score:.3f} | {score_low:.3f} to {score_high:.3f} |"
    return _TEXT.format(
        **about,
        title=report.title,
        encoder_file=ENCODER,
        members_file=MEMBERS,
        encoder=f"distilled from musicnn ({heard})" if heard else "the encoder that was in use, unchanged",
        members="fine-tuned" if about["fine_tuned"] else "fitted",
        command=shlex.join(command) or f"tarab.train(..., seed={about['seed']})",
        method=scores.method,
        scores="\n".join(row.format(**values) for values in scores.table.to_dict("records")),
    )
