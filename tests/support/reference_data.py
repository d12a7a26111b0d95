"""Deals with known answers. They are not part of the project, so their tests skip without them."""

import csv
import os
from pathlib import Path

import pytest

_BESIDE_THE_CHECKOUT = Path(__file__).resolve().parents[3] / "shared" / "data"


def reference_rows(name):
    path = _deals_folder() / name
    if not path.exists():
        pytest.skip(f"No {name}: set REFERENCE_DEALS to the folder that holds it")
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def reference_folder(name):
    """A folder beside the one that holds the deals."""
    path = _deals_folder().with_name(name)
    if not path.exists():
        pytest.skip(f"No folder {name} beside the one that REFERENCE_DEALS names")
    return path


def _deals_folder():
    return Path(os.environ.get("REFERENCE_DEALS", _BESIDE_THE_CHECKOUT))
