#!/usr/bin/env python3
"""Draws docs/speed.svg, the README's chart, from the tables of docs/performance.md."""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


@dataclass(frozen=True)
class Kind:
    """A kind of work. `cases` is a pattern for the first cell of its rows."""

    title: str
    cases: str
    unit: str


ATOM_STEPS = "million atom-steps/s"
KINDS = (
    Kind("Simple liquid", r"^lj-", ATOM_STEPS),
    Kind("Metal", r"^eam-", ATOM_STEPS),
    Kind("Covalent solid", r"^tersoff-", ATOM_STEPS),
    Kind("Water", r"^water-", "ns/day"),
    Kind("Solvated protein", r"^(dhfr|charmm-|protein-|apoa1)", "ns/day"),
    Kind("Membrane", r"membrane", "ns/day"),
    Kind("Learned potential", r"^nep-", ATOM_STEPS),
)
PEERS = ("GROMACS", "GPUMD", "OpenMM", "LAMMPS")
CARD = r"\b[A-Z]\d00\b"

TITLE = "Lockstep through CUDA, beside the fastest other program that we have timed"
SUBTITLE = "One NVIDIA GPU. Each kind of work shows the benchmark in which Lockstep leads least."
NOTES = (
    "We timed the other programs separately from Lockstep, and not always on the same machine.",
    "GPUMD ran Tersoff in double precision, with a shorter cutoff.",
)

WIDTH, MARGIN, TOP, ROW_HEIGHT, BAR_HEIGHT, LINE_HEIGHT = 760, 16, 62, 40, 14, 16
BARS_LEFT, LONGEST_BAR = 250, 255
BLUE, GREY, INK, FAINT_INK = "#1f6fb2", "#b4bac1", "#1f2328", "#59636e"


@dataclass(frozen=True)
class Comparison:
    """Lockstep's speed in one case, and that of one other program."""

    case: str
    card: str
    speed: float
    peer: str
    peer_card: str
    peer_speed: float

    @property
    def ratio(self) -> float:
        return self.speed / self.peer_speed


def table_rows(text: str) -> Iterator[dict[str, str]]:
    """Yields the rows of all Markdown tables, with each cell under its column's heading."""
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        headings, _, *rows = (
            [cell.strip() for cell in line.strip()[1:-1].split("|")] for line in table.splitlines()
        )
        for cells in rows:
            yield dict(zip(headings, cells, strict=True))


def speed_in(cell: str) -> float:
    """Reads a cell such as `1,429`. Of two figures, as in `314 / 264`, the higher counts."""
    return max(float(figure.replace(",", "")) for figure in cell.split("/"))


def comparisons_in(page: str) -> Iterator[Comparison]:
    """A section's figures are for the first card that it names, unless a row has its own."""
    for section in re.split(r"^## ", page, flags=re.MULTILINE):
        card = re.search(CARD, section)
        for row in table_rows(section):
            if not card or not row.get("CUDA"):
                continue
            case = next(iter(row.values())).replace("`", "").split(",")[0]
            for heading, cell in row.items():
                if cell and heading.startswith(PEERS):
                    yield Comparison(
                        case=case,
                        card=row.get("Card", card[0]),
                        speed=speed_in(row["CUDA"]),
                        peer=heading.split()[0],
                        peer_card=card[0],
                        peer_speed=speed_in(cell),
                    )


def closest(kind: Kind, comparisons: list[Comparison]) -> Comparison:
    """The least ratio is that of our worst case against its fastest peer."""
    found = [each for each in comparisons if re.search(kind.cases, each.case)]
    if not found:
        sys.exit(f"No table has the column CUDA and a peer's for '{kind.cases}' ({kind.title}).")
    return min(found, key=lambda each: each.ratio)


def label(x: float, y: float, text: str, size: int = 12, bold: bool = False) -> str:
    style = f'font-weight="bold" fill="{INK}"' if bold else f'fill="{FAINT_INK}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" font-size="{size}" {style}>{escape(text)}</text>'


def bar(y: float, length: float, color: str, text: str) -> list[str]:
    size = f'width="{length:.1f}" height="{BAR_HEIGHT}"'
    return [
        f'<rect x="{BARS_LEFT}" y="{y:.0f}" {size} fill="{color}"/>',
        label(BARS_LEFT + length + 6, y + BAR_HEIGHT - 3, text),
    ]


def row_of(kind: Kind, shown: Comparison, y: float, peer_length: float) -> list[str]:
    """Every peer's bar has the same length, so Lockstep's bars compare as ratios."""
    ours = f"Lockstep {shown.speed:,g} {kind.unit}"
    theirs = f"{shown.peer} {shown.peer_speed:,g}"
    if shown.peer_card != shown.card:
        theirs += f", on another card: {shown.peer_card}"
    return [
        label(MARGIN, y + 12, kind.title, 14, bold=True),
        label(MARGIN, y + 27, f"{shown.case}, {shown.card}", 11),
        label(BARS_LEFT - 46, y + 12, f"{shown.ratio:.1f}×", 14, bold=True),
        *bar(y, peer_length * shown.ratio, BLUE, ours),
        *bar(y + BAR_HEIGHT + 1, peer_length, GREY, theirs),
    ]


def chart(page: str) -> str:
    comparisons = list(comparisons_in(page))
    rows = {kind: closest(kind, comparisons) for kind in KINDS}
    peer_length = LONGEST_BAR / max(1, *(shown.ratio for shown in rows.values()))
    notes_top = TOP + ROW_HEIGHT * len(rows) + 10
    height = notes_top + LINE_HEIGHT * len(NOTES)

    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif">',
        "<!-- bench/chart.py draws this from performance.md. -->",
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        label(MARGIN, 26, TITLE, 15, bold=True),
        label(MARGIN, 44, SUBTITLE),
    ]
    for index, (kind, shown) in enumerate(rows.items()):
        lines += row_of(kind, shown, TOP + ROW_HEIGHT * index, peer_length)
    for index, note in enumerate(NOTES):
        lines.append(label(MARGIN, notes_top + LINE_HEIGHT * index, note, 11))
    return "\n".join([*lines, "</svg>", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=DOCS / "speed.svg")
    options = parser.parse_args()
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    options.output.write_text(chart(page), encoding="utf-8")


if __name__ == "__main__":
    main()
