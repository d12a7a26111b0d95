import codecs

import pytest

from app.errors import Problem
from app.players.names import checked_name, name_key


@pytest.mark.parametrize(
    "name",
    [
        "Jo",
        "Ann Lee",
        "O'Brien",
        "José-María",
        "田中 さくら",
        "Алексей",
        "Νίκος",
        "محمد علي",
        "نامه\u200cای",
        "प्रिया",
        "김민준",
        "Nguyễn Thị",
        "x" * 24,
        "R2 🂡",
        "<b>hi</b>",
        "Dick Wang",
        "Scunthorpe",
        "Nigel Nazir",
        "Shital",
        "Fukuda",
        "Niger",
        "Spicy Raccoon",
        "Rohit Lerner",
        "Tran Ny",
        "Chin K",
        "Kiké",
        "Špic",
        "Ana 👩\u200d💻",
        "Mia 🩷",
        "Bo ❤\ufe0f\u200d🔥 1\ufe0f\u20e3",
        "🧑🏽\u200d🚀" * 24,
        "🦊",
        "#\ufe0f\u20e3",
        "Rhys 🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        "约翰·史密斯",
        "伟",
        "葛\U000e0100城",
        "ジョン・スミス",
        "민준ㅎㅎ",
        "র\u200d্যাব",
        "ශ්\u200dරී",
        "လျှော့",
        "བསྒྲུབས",
        "ᠪᠠᠲᠤ\u180eᠠ",
        "محـــمد",
        "O´Brien",
        "Marcel·lí",
        "ʻIolani",
    ],
)
def test_ordinary_names_pass_unchanged(name):
    """Scenario: ordinary names in any script pass."""
    assert checked_name(name) == name


@pytest.mark.parametrize(
    "typed", ["  Ann   Lee\t", "ANN LEE", "Ａｎｎ\u3000Ｌｅｅ", "ann\u00a0lee"]
)
def test_case_spacing_and_form_do_not_matter(typed):
    assert name_key(typed) == name_key("Ann Lee")


@pytest.mark.parametrize(
    "spellings", [("Işık", "ışık", "IŞIK"), ("İpek", "ipek"), ("محمد\u200cحسین", "محمدحسین")]
)
def test_turkish_case_and_persian_half_spaces_do_not_matter(spellings):
    assert len({name_key(checked_name(spelling)) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("O´Brien", "o \u0301brien"),
        ("Zoë ❤\ufe0f", "zoë ❤"),
        ("a\u200cb", "ab"),
    ],
)
def test_keys_are_those_that_release_1_0_0_stored(typed, stored):
    assert name_key(typed) == stored


def test_composed_and_decomposed_accents_match():
    assert name_key("Jose\u0301") == name_key("JOSÉ") != name_key("Jose")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "2 to 24 characters"),
        (" J ", "that one has 1"),
        ("x" * 25, "that one has 25"),
        ("a\x00b", "invisible or control"),
        ("a\nb", "invisible or control"),
        ("a\u202eb", "invisible or control"),
        ("\u3164\u3164", "invisible or control"),
        ("a\u200db", "invisible or control"),
        ("a\u200bb", "invisible or control"),
        ("a\u00adb", "invisible or control"),
        ("Al\U000e0067\U000e007f", "invisible or control"),
        ("a\ud800", "invisible or control"),
        ("ab" + "👩\u200d" * 200 + "💻", "2 to 24 characters"),
        ("Admin\U0001d159", "invisible or control"),
        ("ﷺ" * 24, "2 to 24 characters"),
        ("?!", "letter or digit"),
        ("q" + "\u0301" * 8, "too many accents"),
        ("АDMIN", "reserved"),
        ("anonymous", "reserved"),
        ("Admin\u2800", "reserved"),
    ],
)
def test_a_refusal_gives_its_reason(name, reason):
    with pytest.raises(Problem, match=reason):
        checked_name(name)


@pytest.mark.parametrize(
    "disguised",
    [
        "avttre",
        "A1TT3E 99",
        "kSnttbgk",
        "s.h.p.x",
        "Ovt Phag",
        "OvtPhag",
        "súpx",
        "aаmv",
        "Ｂｉｇ" + "Ｃ" + "hag",
        "Uv 🖕",
    ],
)
def test_abuse_is_refused_through_its_disguises(disguised):
    with pytest.raises(Problem, match="could offend"):
        checked_name(codecs.decode(disguised, "rot13"))
