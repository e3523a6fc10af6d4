"""OpenMM's objects as the files of a deck."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from lockstep._values import Deck, PathLike
from lockstep.errors import InputError


def _is_openmm(value: Any) -> bool:
    return any(kind.__module__.startswith("openmm.") for kind in type(value).__mro__)


def _add_positions(state: ElementTree.Element, positions: Any) -> None:
    """Plain numbers are in nanometres, as they are for OpenMM."""
    from openmm import unit

    def plain(value: Any) -> Any:
        return value.value_in_unit(unit.nanometer) if unit.is_quantity(value) else value

    try:
        rows = np.array([plain(row) for row in plain(positions)], dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"system.file must be a State or positions: {error}") from None
    if rows.ndim != 2 or rows.shape[1] != 3:
        raise InputError(f"positions must have three columns, not the shape {rows.shape}")
    element = ElementTree.SubElement(state, "Positions")
    for x, y, z in rows.tolist():
        ElementTree.SubElement(element, "Position", x=repr(x), y=repr(y), z=repr(z))


def _add_names(state: ElementTree.Element, topology: Any) -> None:
    atoms = ElementTree.SubElement(state, "Atoms")
    for atom in topology.atoms():
        residue = atom.residue
        number = str(residue.id).strip()
        ElementTree.SubElement(
            atoms,
            "Atom",
            name=atom.name,
            residue=residue.name,
            number=number if number.removeprefix("-").isdigit() else str(residue.index + 1),
            insertion=residue.insertionCode or "",
            chain=str(residue.chain.id or "").strip(),
            element=str(atom.element.atomic_number if atom.element else 0),
        )


def _state_text(structure: Any) -> str:
    """Takes a State or positions, a Topology and one of those, or an object with both."""
    import openmm
    from openmm.app import Topology

    topology = None
    if isinstance(structure, tuple | list) and structure and isinstance(structure[0], Topology):
        if len(structure) != 2:
            raise InputError("a Topology must be followed by one State or by the positions")
        topology, structure = structure
    elif hasattr(structure, "positions"):
        topology, structure = getattr(structure, "topology", None), structure.positions
    if isinstance(structure, openmm.State):
        state = ElementTree.fromstring(openmm.XmlSerializer.serialize(structure))
    else:
        # As in OpenMM, positions alone go into the System's default box.
        state = ElementTree.Element("State", type="State", version="1")
        _add_positions(state, structure)
    if topology is not None:
        _add_names(state, topology)
    ElementTree.indent(state)
    return ElementTree.tostring(state, encoding="unicode")


class OpenMMFiles:
    """Writes the objects out, beside the run's folder if there is one, so that it can resume."""

    def __init__(self, output: PathLike | None) -> None:
        self._output = output
        self._temporary: tempfile.TemporaryDirectory[str] | None = None

    def _write(self, stem: str, text: str) -> str:
        """The name has a hash of the text, so the files of an earlier run are never replaced."""
        if self._output:
            folder = Path(os.path.abspath(self._output) + ".inputs")
            folder.mkdir(parents=True, exist_ok=True)
        else:
            self._temporary = self._temporary or tempfile.TemporaryDirectory(prefix="lockstep-")
            folder = Path(self._temporary.name)
        data = text.encode()
        path = folder / f"{stem}-{hashlib.sha256(data).hexdigest()[:12]}.xml"
        if not path.exists() or path.stat().st_size != len(data):
            path.write_bytes(data)
        return str(path)

    def deck_with_paths(self, deck: Deck) -> Deck:
        """Returns the deck with a file in the place of each object in its `system`."""
        section = deck.get("system")
        if not isinstance(section, Mapping) or not _is_openmm(section.get("topology")):
            return deck
        import openmm

        system, structure = section["topology"], section.get("file")
        if not isinstance(system, openmm.System):
            raise InputError(
                f"system.topology must be OpenMM's System, and not a {type(system).__name__}. "
                "A Topology goes into system.file, as (topology, positions)"
            )
        paths = {"topology": self._write("system", openmm.XmlSerializer.serialize(system))}
        if structure is not None and not isinstance(structure, str | os.PathLike):
            paths["file"] = self._write("state", _state_text(structure))
        return {**deck, "system": {**section, **paths}}

    def close(self) -> None:
        if self._temporary is not None:
            self._temporary.cleanup()
