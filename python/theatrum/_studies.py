"""Studies: many runs of one scenario."""

from __future__ import annotations

import contextlib
import math
import os
import pathlib
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from . import _native
from ._data import toml, whole
from ._errors import InvalidError, require
from ._loading import Options, builder_of, kinds_of
from ._simulation import Path

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

Cell: TypeAlias = int | float | str | None
Progress: TypeAlias = Callable[[int, int], object]

# One more than the most runs, so that an endless iterator is refused too.
_TOO_MANY = 1_000_001


class Study:
    """What `batch` gives."""

    def __init__(self, native: _native.Study, is_kept: bool) -> None:
        (headings, *rows), report = native.finish()
        self._native, self._page = native, report.read_text("utf-8")
        texts = ("state_hash", "error")
        self.rows: list[dict[str, Cell]] = [
            {key: _cell(text, key in texts) for key, text in zip(headings, row, strict=True)}
            for row in rows
        ]
        """Those of the CSV, with numbers as numbers, and None for an empty cell."""
        self.report: pathlib.Path | None = report if is_kept else None
        """The HTML file, if the study has an `output`. A notebook shows it in any case."""

    def data_frame(self) -> pd.DataFrame:
        """The rows as a data frame, numbered from 1."""
        require("pandas", "pandas")
        import pandas as pd

        return pd.DataFrame(self.rows, index=pd.RangeIndex(1, len(self.rows) + 1, name="row"))

    def command(self, row: int) -> str:
        """The shell command that shows a row in the viewer. The first is 1."""
        return self._native.command(whole("row", row, 1, len(self.rows)))

    def __repr__(self) -> str:
        failed = sum(row["error"] is not None for row in self.rows)
        return f"<Study of {len(self.rows)} runs, of which {failed} failed>"

    def _repr_html_(self) -> str:
        import html

        page = html.escape(self._page)
        return f'<iframe sandbox srcdoc="{page}" width="100%" height="720"></iframe>'


def batch(
    scenario: Path,
    *,
    seeds: Iterable[int] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    cases: Path | Sequence[Mapping[str, Any]] | pd.DataFrame | None = None,
    duration: float | str | None = None,
    output: Path | None = None,
    client: Client | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Study:
    """Runs each of the `cases`, in each combination of the values to `vary`, on each seed.

    Keys are those of `--set`. With an `output`, the CSV and its report are written there, and an
    interrupted study goes on from where it was. With a Dask `client` the runs are done by its
    workers, and otherwise on all cores, or on `threads`. `progress` is called with the runs that
    are done and their total, in place of a line on the terminal. A failed run has an `error`.
    """
    plan = {
        "scenario": os.fspath(scenario),
        "seeds": [whole("a seed", seed, 0) for seed in _listed("seeds", seeds)],
        "vary": [
            (key, [*map(_text, _listed(key, values))]) for key, values in (vary or {}).items()
        ],
        "duration": duration,
        **_cases(cases),
    }
    with contextlib.ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        study = _native.Study(builder_of(options), plan, output or f"{scratch}/study.csv")
        # A traceback keeps this frame, and so the study, for as long as a notebook likes.
        stack.callback(study.close)
        for warning in dict.fromkeys(study.warnings()):
            warnings.warn(warning, stacklevel=2)
        show = progress or stack.enter_context(_progress_line())

        def glance() -> None:
            show(*study.progress())

        if client is None:
            study.run(glance)
        else:
            require("distributed", "dask")
            from ._dask import share

            steps = share(client, study, kinds_of(options))
            for _ in stack.enter_context(contextlib.closing(steps)):
                glance()
        glance()
        return Study(study, output is not None)


def _listed(name: str, values: Iterable[Any] | None) -> list[Any]:
    if values is None:
        return []
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InvalidError(f"{name} is {values!r}", "give a list of values, or a range")
    if listed := list(islice(values, _TOO_MANY)):
        return listed
    raise InvalidError(f"{name} is empty", "give it a value, or leave it out")


def _text(value: Any) -> str:
    """As it would be typed after `--vary`, so that both forms give the same rows."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return os.fspath(value) if isinstance(value, str | os.PathLike) else toml(value)


def _cases(cases: Any) -> dict[str, Any]:
    if isinstance(cases, str | os.PathLike):
        return {"cases_file": os.fspath(cases)}
    if hasattr(cases, "to_dict"):
        cases = cases.to_dict("records")
    rows = _listed("cases", cases)
    if not all(isinstance(row, Mapping) for row in rows):
        raise InvalidError("a case is not a dict", 'write cases=[{"speed": 5}, {"speed": 8}]')
    keys = list(dict.fromkeys(key for row in rows for key in row))
    return {
        "cases": [keys, *([_text(row.get(key)) for key in keys] for row in rows)] if rows else []
    }


def _cell(text: str, is_text: bool) -> Cell:
    if not is_text and "_" not in text:
        for kind in (int, float):
            with contextlib.suppress(ValueError, OverflowError):
                if math.isfinite(number := kind(text)):
                    return number
    return text or None


@contextlib.contextmanager
def _progress_line() -> Iterator[Progress]:
    """It appears in a terminal or a notebook after a second, and leaves no trace."""
    is_seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    due, width = time.monotonic() + 1, 0

    def show(done: int, runs: int) -> None:
        nonlocal due, width
        if is_seen and time.monotonic() > due:
            line = f"\r{done:,} of {runs:,} runs"
            due, width = time.monotonic() + 0.25, len(line)
            print(line, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
