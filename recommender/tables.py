"""Reading tables as people save them, and writing CSV that a spreadsheet shows as text."""

import csv
import io
import itertools
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tarab.errors import TarabError
from tarab.files import write_file

MAX_BYTES = 200_000_000
_PREAMBLE = 30  # rows that may stand above the header
_POINTED = re.compile(r"-?[0-9]*\.[0-9]+")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True)
class Row:
    """Cells by column name in lower case. A column that the table lacks reads as empty."""

    file: Path
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name this row in any TarabError that the block raises."""
        try:
            yield
        except TarabError as error:
            raise TarabError(f"{self.file.name}, row {self.line}: {error}") from error

    def required(self, column: str) -> str:
        if not self[column]:
            raise TarabError(f"the column {column} is empty; fill it in or delete the row.")
        return self[column]

    def number(self, column: str) -> float:
        """With a decimal point or a decimal comma. A comma in a row with points is doubtful."""
        if "," in self[column] and any(map(_POINTED.fullmatch, self.cells.values())):
            raise TarabError(
                f"{self[column]!r} has a comma beside numbers with a point; write it with a point alone."
            )
        try:
            value = float(self.required(column).replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise TarabError(f"{self[column]!r} in the column {column} is not a number; correct it.")
        return value


def _name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())


def _clean(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _readings(path: Path) -> Iterator[Iterator[Sequence[str]]]:
    """The ways to split a file into rows: each sheet of a workbook, or text at each separator."""
    if path.suffix.lower() != ".xlsx":
        text = path.read_text("utf-8-sig")
        yield from (
            csv.reader(io.StringIO(text), delimiter=d, skipinitialspace=True, strict=True) for d in ",;\t|"
        )
        return
    import openpyxl

    data = io.BytesIO(path.read_bytes())
    if sum(member.file_size for member in zipfile.ZipFile(data).infolist()) > MAX_BYTES:
        raise TarabError(f"{path} unpacks to over {MAX_BYTES // 10**6} MB; split it.")
    for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
        yield (
            ["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True)
        )


def _header(rows: Iterator[Sequence[str]], fits: Callable[[set[str]], bool]) -> tuple[int, list[str]] | None:
    for line in range(1, _PREAMBLE + 1):
        try:
            names = [_name(cell) for cell in next(rows, ())]
        except csv.Error:
            continue  # a title, or quotes around another separator
        if fits(set(names)):
            return line, names
    return None


def _rows(
    path: Path, rows: Iterator[Sequence[str]], start: int, names: list[str], ragged: bool
) -> Iterator[Row]:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise TarabError(f"{path.name} has two columns called {twice[0]}; rename or delete one.")
    width = max(number for number, name in enumerate(names, 1) if name)
    for line, cells in enumerate(rows, start + 1):
        cleaned = [_clean(cell) for cell in cells]
        if any(cleaned[width:]) and not ragged:
            raise TarabError(
                f"{path.name}, row {line}: it has more cells than the header; quote those with separators."
            )
        if any(cleaned) and [_name(cell) for cell in cleaned[:width]] != names[:width]:
            yield Row(path, line, dict(itertools.zip_longest(names[:width], cleaned[:width], fillvalue="")))


def read_table(path: Path, *choices: Sequence[str], ragged: bool = False) -> list[Row]:
    """The rows of a CSV or XLSX file under the first header that has all columns of one of `choices`.

    Cells beyond the header's are an error, unless the table is known to be `ragged`.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TarabError(f"{path} is over {MAX_BYTES // 10**6} MB; split it.")
        for rows in _readings(path):
            if header := _header(rows, lambda names: any(names.issuperset(choice) for choice in choices)):
                return list(_rows(path, rows, *header, ragged))
    except OSError as error:
        raise TarabError(f"{path} can't be read ({error.strerror}); check the path.") from error
    except UnicodeDecodeError as error:
        raise TarabError(f"{path.name} is not UTF-8 text; save it as “CSV UTF-8” or as .xlsx.") from error
    except (csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise TarabError(f"{path.name} is damaged ({error}); save it again from a spreadsheet.") from error
    wanted = " or ".join(f"({', '.join(choice)})" for choice in choices)
    raise TarabError(f"{path.name} has no header row with the columns {wanted}; name its columns so.")


def csv_bytes(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which `read_table` takes off."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(columns)
    for row in rows:
        cells = (row.get(column) for column in columns)
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells
        )
    return file.getvalue().encode()


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    write_file(path, csv_bytes(columns, rows))
