"""Brings the catalogues in `locales/` up to date with the code, or checks that they are."""

import argparse
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from app import paths
from app.languages import texts_of, translation_error

ROOT = Path(__file__).resolve().parents[1]

_GETTEXT = {"_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}
_CLASSES = {"Message": None, "CardName": None, "Counted": (1, 2), "InContext": ((1, "c"), 2)}
_SOURCES = (
    ("app/**/*.py", "python", _CLASSES),
    ("templates/**/*.html", "jinja2.ext:babel_extract", _GETTEXT),
    ("static/js/**/*.js", "javascript", _GETTEXT),
)
_OPTIONS = {"parse_template_string": True, "jsx": False, "silent": "false"}
_HEADER = """\
# Heart & Pyramid. docs/translating.md explains the placeholders.
# This translation was made by machine. Corrections are welcome."""


def extract() -> Catalog:
    catalogue = Catalog()
    for pattern, method, keywords in _SOURCES:
        for path in sorted(ROOT.glob(pattern)):
            place = [(path.relative_to(ROOT).as_posix(), 0)]
            found = extract_from_file(method, path, keywords, ["Translators:"], _OPTIONS, True)
            for _, text, comments, context in found:
                catalogue.add(text, locations=place, auto_comments=comments, context=context)
    return catalogue


def read(file: Path) -> Catalog:
    with file.open("rb") as stream:
        return read_po(stream, locale=Locale.parse(file.stem, sep="-"), abort_invalid=True)


def update(file: Path, wanted: Catalog) -> None:
    """A message whose English has changed a little keeps its translation, marked as fuzzy."""
    catalogue = read(file) if file.exists() else _empty(file.stem)
    catalogue.update(wanted, update_creation_date=False)
    for message in catalogue:
        # Babel guesses at formats from braces and per cent signs. `translation_error` checks ours.
        message.flags &= {"fuzzy"}
    with file.open("wb") as stream:
        write_po(stream, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


def _empty(code: str) -> Catalog:
    return Catalog(
        locale=Locale.parse(code, sep="-"),
        header_comment=_HEADER,
        project="Heart & Pyramid",
        version="1",
        msgid_bugs_address="whoever runs the site",
        last_translator="none",
        language_team="none",
        revision_date=datetime.now(UTC),
        fuzzy=False,
    )


def faults_of(catalogue: Catalog, wanted: Catalog) -> Iterator[str]:
    for each in catalogue:
        if each.id and wanted.get(each.id, each.context) is None:
            yield f"no longer used: {each.id!r}"
    for original in wanted:
        if not original.id:
            continue
        message = catalogue.get(original.id, original.context)
        if message is None or message.id != original.id:
            yield f"missing: {original.id!r}"
        elif fault := _message_error(message, original, catalogue.num_plurals):
            yield f"{fault}: {original.id!r}"


def _message_error(message: Message, original: Message, plurals: int) -> str | None:
    texts = texts_of(message.string)
    if not all(texts) or len(texts) != (plurals if original.pluralizable else 1):
        return "not translated"
    if message.fuzzy:
        return "marked as fuzzy"
    # The browser is sent only the messages that are listed for a script.
    if {file for file, _ in message.locations} != {file for file, _ in original.locations}:
        return "listed for other files than use it"
    return translation_error(message, plurals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing")
    parser.add_argument("codes", nargs="*", help="such as de or pt-BR; a new one gets a file")
    options = parser.parse_args()
    files = [paths.LOCALES / f"{code}.po" for code in options.codes]
    wanted = extract()
    faults = []
    for file in files or sorted(paths.LOCALES.glob("*.po")):
        if not options.check:
            update(file, wanted)
        faults += [f"{file.name}: {fault}" for fault in faults_of(read(file), wanted)]
    if faults:
        print(*faults, sep="\n")
    if faults and options.check:
        sys.exit("Run `make translations`, and then translate what it lists.")


if __name__ == "__main__":
    main()
