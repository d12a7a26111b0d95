"""The check behind `make check`, and what each shipped catalogue must hold besides."""

import ast
import pickle
from itertools import product

import pytest

from app.engine.cards import Card
from app.engine.errors import IllegalMove
from app.engine.messages import Message
from app.languages import languages
from app.players.names import _guest_name_parts, checked_name
from scripts.translations import ROOT, faults_of, read, update
from tests.support.languages import catalogue_of, wanted_messages

RANK = "Rank {rank} of {total}"


def faults_after(change):
    catalogue = catalogue_of("de", str)
    change(catalogue)
    return [fault.partition(":")[0] for fault in faults_of(catalogue, wanted_messages())]


def test_the_check_finds_missing_stale_and_fuzzy_messages():
    assert faults_after(lambda catalogue: None) == []
    assert faults_after(lambda catalogue: catalogue.delete("Undo")) == ["missing"]
    assert faults_after(lambda catalogue: catalogue.add("Gone", "Weg")) == ["no longer used"]
    assert faults_after(lambda it: it["Undo"].flags.add("fuzzy")) == ["marked as fuzzy"]
    assert faults_after(lambda it: setattr(it["Undo"], "string", "")) == ["not translated"]
    assert faults_after(lambda it: it["Saved"].locations.pop()) == [
        "listed for other files than use it"
    ]


@pytest.mark.parametrize(
    "text",
    ["{rank}", "{rang} {total}", "{rank} {total} {x}", "{rank:der} {total}", "{rank} {total} {"],
)
def test_the_check_finds_a_wrong_placeholder(text):
    [fault] = faults_after(lambda catalogue: setattr(catalogue[RANK], "string", text))
    assert fault.startswith("wrong placeholders")


@pytest.mark.parametrize(
    ("english", "context", "text"),
    [
        ("d MMMM", "date pattern", "d de MMMM"),
        ("d MMMM", "date pattern", "d MMMM a"),
        ("take {card:the}.", None, "nimm {card:a}."),
    ],
)
def test_the_check_finds_what_a_date_or_a_script_cannot_show(english, context, text):
    assert len(faults_after(lambda it: setattr(it.get(english, context), "string", text))) == 1


def test_the_check_finds_a_link_that_ends_before_it_begins():
    def turn_round(catalogue):
        entry = next(each for each in catalogue if "{link}" in each.id)
        entry.string = entry.id.replace("{end}", "").replace("{link}", "{end}{link}")

    [fault] = faults_after(turn_round)
    assert fault.startswith("wrong placeholders")


def test_a_new_language_begins_as_one_file_with_every_message(tmp_path):
    file = tmp_path / "pt-BR.po"
    update(file, wanted_messages())
    faults = list(faults_of(read(file), wanted_messages()))
    assert len(faults) == len(wanted_messages())
    assert all(fault.startswith("not translated") for fault in faults)


def test_every_pattern_in_python_is_a_literal_that_is_extracted():
    known = {text for each in wanted_messages() for text in [each.id, *each.id[1:2]]}
    calls = [
        node
        for file in ROOT.glob("app/**/*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if getattr(getattr(node, "func", None), "id", "")
        in ("Message", "Counted", "InContext", "CardName")
    ]
    assert len(calls) > 300
    assert [
        ast.unparse(call) for call in calls if getattr(call.args[-1], "value", 0) not in known
    ] == []


@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_every_made_up_name_is_one_that_a_guest_could_keep(language):
    first, second, _ = _guest_name_parts(language)
    assert len(set(first)) * len(set(second)) > 700
    longest = max(map(len, first)) + max(map(len, second)) + len("  99")
    assert longest <= 24
    for words in [*product(first, second[:1]), *product(first[:1], second)]:
        name = " ".join([*words, "99"])
        assert checked_name(name) == name


def test_a_refusal_crosses_to_another_process_with_its_facts():
    error = IllegalMove(Message("{card:The} cannot pair with itself.", card=Card(12, "h").name))
    arrived = pickle.loads(pickle.dumps(error))
    assert str(arrived) == "The Queen of hearts cannot pair with itself."
    assert "la dame de cœur" in languages()["fr"].say(arrived.message).lower()
