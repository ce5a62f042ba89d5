"""The run's one HTML report. Each stage adds text, tables and plots to its own section."""

import base64
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import msgspec
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from rich.console import Console
from rich.table import Table
from rich.text import Text

REPORT = "report.html"
_SECTION = "section.html"
_TABLES = "tables.json"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { border-top: 1px solid #8886; padding-top: 1rem }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: 600; white-space: nowrap }
th, td { padding: .15rem .7rem; border-bottom: 1px solid #8884; text-align: left }
img { max-width: 100% }
"""

Rows = Sequence[Mapping[str, Any]]


def _cell(value: object) -> str:
    """A value as text, with no control character that a terminal would obey."""
    text = f"{value:.4f}" if isinstance(value, float) else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def read_tables(folder: Path) -> dict[str, Rows]:
    """The tables that a finished step reported, by title."""
    return json.loads((folder / _TABLES).read_bytes())


class Report:
    """One step's section. Text and tables also go to the terminal."""

    def __init__(self, folder: Path, aloud: bool = True) -> None:
        self._folder = folder
        self._console = Console(quiet=not aloud, markup=False, highlight=False, emoji=False)
        if not self._console.is_terminal:
            self._console.width = 200
        self._parts: list[str] = []
        self._tables: dict[str, Rows] = {}

    def text(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")
        self._console.print(_cell(text), soft_wrap=True)

    def table(self, title: str, rows: Rows) -> None:
        """Add a table whose columns are the rows' keys."""
        self._tables[title] = rows
        columns = list(dict.fromkeys(key for row in rows for key in row))
        cells = [[_cell(row.get(column, "")) for column in columns] for row in rows]
        body = "".join(_html_row("td", row) for row in cells)
        self._parts.append(
            f"<table><caption>{escape(title)}</caption>{_html_row('th', columns)}{body}</table>"
        )
        table = Table(*columns, box=None)
        for row in cells:
            table.add_row(*map(Text, row))
        self._console.print(title, table)

    @contextmanager
    def plot(self, title: str) -> Iterator[Axes]:
        """Add the plot that the `with` block draws."""
        figure = Figure(figsize=(7, 4.2), layout="constrained")
        yield figure.add_subplot(title=title)
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=110)
        encoded = base64.b64encode(image.getvalue()).decode()
        self._parts.append(f'<img alt="{escape(title)}" src="data:image/png;base64,{encoded}">')

    def save(self, name: str, settings: msgspec.Struct) -> None:
        shown = escape(msgspec.json.format(msgspec.json.encode(msgspec.structs.asdict(settings))).decode())
        head = f"<h2>{escape(name)}</h2><details><summary>Settings</summary><pre>{shown}</pre></details>"
        (self._folder / _SECTION).write_text("\n".join([head, *self._parts]), encoding="utf-8")
        tables = json.dumps(self._tables, default=lambda number: number.item())
        (self._folder / _TABLES).write_text(tables, encoding="utf-8")


def write_report(out: Path, recipe: str, folders: Sequence[Path]) -> None:
    paths = [folder / _SECTION for folder in folders]
    sections = "\n".join(path.read_text(encoding="utf-8") for path in paths if path.is_file())
    title = f"nicofilter train: {escape(recipe)}"
    (out / REPORT).write_text(
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>'
        f'<meta name="color-scheme" content="light dark"><style>{_STYLE}</style>'
        f"<h1>{title}</h1>{sections}</html>",
        encoding="utf-8",
    )
