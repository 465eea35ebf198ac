"""Set Tarab up in `.venv` if that is needed, then run it.

python run.py [ARGUMENTS]        the `tarab` command; with no arguments, the app
python run.py test [ARGUMENTS]   the tests, through pytest
python run.py install [OPTIONS]  only the set-up, with the tools for development; the options are pip's
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
FOR_TESTS = "[dev,cluster,huggingface,postgresql]"


def install(extras: str, *more: str) -> None:
    """Once for each state of pyproject.toml and each place of the checkout. `more` goes to pip."""
    state = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text().startswith(state + extras):
        return
    print("Installing Tarab's libraries, which takes a few minutes the first time.", file=sys.stderr)
    # This Python's own pip does the work, since some systems leave out the part of venv that would bring one.
    venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet", "pip", "-e", f".{extras}"]
    if subprocess.call([*pip, *more], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; mend what pip reports above, and run this again.")
    stamp.write_text(state + extras)


def main(arguments: list) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what meets an older Python)
        sys.exit("Tarab needs Python 3.11 or later; run this with a newer one.")
    first = arguments[:1]
    if first == ["install"]:
        install(FOR_TESTS, *arguments[1:])
        return
    install(FOR_TESTS if first == ["test"] else "")
    command = [PYTHON, "-P", "-m", "tarab", *arguments]
    if first == ["test"]:
        os.chdir(ROOT)
        spread = ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
        command = [PYTHON, "-P", "-m", "pytest", *spread, *arguments[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
