"""Locates the data folders: inside the installed wheel, or else in the source checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "_bundled"
_ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parent

LOCALES = _ROOT / "locales"
MIGRATIONS = _ROOT / "migrations"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
