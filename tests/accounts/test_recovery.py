from functools import partial

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from benchmarks.postgres import free_port
from tests.support.client import PASSWORD, at_once, ok, refusal
from tests.support.engines import both_databases
from tests.support.inbox import Inbox

NEW = "another fine phrase"


def knows_the_password(server, session, envelope, mechanism, login):
    return AuthResult(success=(login.login, login.password) == (b"site", b"p@ss"))


@pytest.fixture
def inbox():
    inbox = Inbox()
    inbox.port = free_port()
    server = Controller(
        inbox, "127.0.0.1", inbox.port, authenticator=knows_the_password, auth_require_tls=False
    )
    server.start()
    yield inbox
    server.stop()


@pytest.fixture
def mailing_site(open_site, inbox):
    smtp_url = f"smtp://site:p%40ss@127.0.0.1:{inbox.port}"
    return open_site(public_url="http://cards.example", smtp_url=smtp_url)


@pytest.fixture
def ann(mailing_site, inbox):
    """Signed in, with a verified address."""
    ann = mailing_site.visitor()
    ann.sign_up()
    ok(ann.post("/account/email", json={"email": " Ann@Example.org ", "password": PASSWORD}))
    ok(mailing_site.visitor().post("/account/verify", json={"token": inbox.token("verify")}))
    return ann


def ask_for_link(visitor, address="ann@example.org"):
    return visitor.post(
        "/account/reset-link", json={"email": address}, headers={"Host": "other.example"}
    )


def reset(visitor, token, password=NEW):
    return visitor.post("/account/reset", json={"token": token, "new_password": password})


@both_databases
def test_a_recovery_code_works_once_however_it_is_typed(site, player):
    code = player.sign_up()["recovery_code"]
    typed = code.lower().replace("-", " ").replace("0", "O").replace("1", "l")
    recover = partial(site.visitor().post, "/account/recover")
    body = {"name": "ann lee", "recovery_code": typed, "new_password": NEW}
    refusal(recover(json=body | {"new_password": "short"}), 422, "bad_request")
    first, second = sorted(at_once(*[partial(recover, json=body)] * 2), key=lambda r: r.status_code)
    assert "only once" in refusal(second, 401, "bad_credentials")
    assert player.read("/me")["name"] is None
    ok(player.sign_in(password=NEW))
    ok(recover(json=body | ok(first)))


def test_someone_made_to_wait_for_wrong_passwords_can_still_get_back_in(site, player):
    code = player.sign_up()["recovery_code"]
    assert [player.sign_in(password="forgotten").status_code for _ in range(6)][-1] == 429
    body = {"name": "Ann Lee", "recovery_code": code, "new_password": NEW}
    ok(player.post("/account/recover", json=body))
    ok(player.sign_in(password=NEW))


def test_a_reset_by_link_voids_the_recovery_code(inbox, ann):
    old = ok(ann.post("/account/recovery-code", json={"password": PASSWORD}))["recovery_code"]
    ask_for_link(ann)
    new = ok(reset(ann, inbox.token("reset")))["recovery_code"]
    for code, status in ((old, 401), (new, 200)):
        body = {"name": "Ann Lee", "recovery_code": code, "new_password": NEW}
        assert ann.post("/account/recover", json=body).status_code == status


def test_a_new_recovery_code_replaces_the_old(site, player):
    old = player.sign_up()["recovery_code"]
    new = ok(player.post("/account/recovery-code", json={"password": PASSWORD}))["recovery_code"]
    for code, status in ((old, 401), (new, 200)):
        body = {"name": "Ann Lee", "recovery_code": code, "new_password": NEW}
        assert site.visitor().post("/account/recover", json=body).status_code == status


def test_a_mailed_link_resets_the_password_once(mailing_site, inbox, ann):
    stranger = mailing_site.visitor()
    unknown = ask_for_link(stranger, "nobody@example.org")
    known = ask_for_link(stranger, "ANN@example.org")
    assert (known.status_code, known.text) == (unknown.status_code, unknown.text)
    token = inbox.token("reset")
    assert token not in str(mailing_site.snapshot())
    refusal(stranger.post("/account/verify", json={"token": token}), 422, "bad_token")
    refusal(reset(stranger, token, "password"), 422, "bad_request")
    ok(reset(stranger, token))
    assert "used already" in refusal(reset(stranger, token), 422, "bad_token")
    assert ann.read("/me")["name"] is None
    ok(ann.sign_in(password=NEW))


def test_a_reset_letter_is_in_the_language_that_the_account_chose(mailing_site, inbox, ann):
    ok(ann.patch("/me/settings", json={"language": "de"}))
    asker = mailing_site.visitor()
    asker.headers["Accept-Language"] = "ja"
    ask_for_link(asker)
    assert "Passwort" in inbox.letters.get(timeout=30)["Subject"]


def test_a_letter_is_otherwise_in_the_language_of_whoever_asks(mailing_site, inbox, ann):
    asker = mailing_site.visitor()
    asker.headers["Accept-Language"] = "ja"
    ask_for_link(asker)
    letter = inbox.letters.get(timeout=30)
    assert "パスワード" in letter["Subject"]
    words, link, ending = letter.get_content().replace("\r", "").strip().split("\n\n")
    assert ("Ann Lee" in words, "30" in words, ending.endswith("。")) == (True, True, True)
    ok(reset(asker, link.partition("#")[2]))


def test_a_mailed_link_lasts_30_minutes(mailing_site, inbox, ann):
    ask_for_link(ann)
    mailing_site.clock.advance(minutes=30)
    refusal(reset(ann, inbox.token("reset")), 422, "bad_token")


@both_databases
def test_an_address_counts_only_between_its_link_and_its_removal(mailing_site, inbox, ann):
    ok(ann.post("/account/email", json={"email": "new@example.org", "password": PASSWORD}))
    inbox.token("verify", to="new@example.org")
    ask_for_link(ann, "new@example.org")
    ask_for_link(ann)
    token = inbox.token("reset")
    ok(ann.post("/account/email", json={"email": "", "password": PASSWORD}))
    refusal(reset(ann, token), 422, "bad_token")
    ask_for_link(ann)
    assert mailing_site.count("link_tokens") == 0


def test_mail_is_refused_for_a_bad_address_and_past_its_rate(mailing_site):
    visitor = mailing_site.visitor()
    refusal(ask_for_link(visitor, "ann@example.org\nBcc: x@example.org"), 422, "bad_request")
    assert [ask_for_link(visitor).status_code for _ in range(6)] == [204] * 5 + [429]


def test_a_site_without_mail_says_so(player):
    assert "sends no mail" in refusal(ask_for_link(player), 404, "not_found")


@both_databases
def test_a_forged_host_and_an_odd_name_reach_neither_the_link_nor_the_headers(
    mailing_site, inbox, ann
):
    ok(ann.patch("/me", json={"name": "Bcc: x@example.org", "password": PASSWORD}))
    asker = mailing_site.visitor()
    asker.headers.update({"Host": "forged.example", "X-Forwarded-Host": "forged.example"})
    ok(asker.post("/account/reset-link", json={"email": "ann@example.org"}))
    letter = inbox.letters.get(timeout=30)
    assert "http://cards.example/account/reset#" in letter.get_content()
    assert "forged" not in letter.as_string()
    assert not [value for value in letter.values() if "x@example.org" in value]


@pytest.mark.parametrize("name", ["Ann Lee", "Annie"])
def test_a_code_works_after_a_rename_under_either_name(site, player, name):
    code = player.sign_up()["recovery_code"]
    ok(player.patch("/me", json={"name": "Annie", "password": PASSWORD}))
    site.visitor().sign_up("Ann Lee", "somebody else's now")
    recover = partial(site.visitor().post, "/account/recover")
    body = {"recovery_code": code, "new_password": NEW}

    refusal(recover(json=body | {"name": "Bob"}), 401, "bad_credentials")
    assert ok(recover(json=body | {"name": name}))["name"] == "Annie"
    ok(player.sign_in("Annie", NEW))
    ok(player.sign_in("Ann Lee", "somebody else's now"))


@both_databases
def test_a_new_code_can_be_had_for_the_name_and_password(site, player):
    player.sign_up()
    renew = partial(site.visitor().post, "/account/recovery-code")
    refusal(renew(json={"name": "Ann Lee", "password": "wrong"}), 401, "bad_credentials")
    code = ok(renew(json={"name": "Ann Lee", "password": PASSWORD}))["recovery_code"]
    body = {"name": "Ann Lee", "recovery_code": code, "new_password": NEW}
    ok(player.post("/account/recover", json=body))


@both_databases
@pytest.mark.parametrize(
    ("reply", "status", "code"),
    [("550 No such user", 422, "bad_request"), ("451 Try later", 503, "unavailable")],
)
def test_an_address_that_the_mail_server_refuses_changes_nothing(inbox, ann, reply, status, code):
    ok(ann.post("/account/email", json={"email": "new@example.org", "password": PASSWORD}))
    inbox.reply = reply

    answer = ann.post("/account/email", json={"email": "no@example.org", "password": PASSWORD})

    assert "not saved" in refusal(answer, status, code)
    page = ann.page("/account").text
    assert "Mail address: ann@example.org" in page
    assert "open the link sent to new@example.org" in page
    ok(ann.post("/account/verify", json={"token": inbox.token("verify", to="new@example.org")}))
    assert "open the link sent to" not in ann.page("/account").text


def test_a_wrong_password_and_a_wrong_address_are_both_named(ann):
    answer = ann.post("/account/email", json={"email": "ann", "password": "wrong"})
    assert answer.json()["fields"].keys() == {"email", "password"}


def test_a_link_can_be_looked_at_and_a_reset_names_the_address(inbox, ann):
    ask_for_link(ann)
    link = {"token": inbox.token("reset"), "purpose": "reset"}
    assert ok(ann.post("/account/link", json=link))["name"] == "Ann Lee"
    assert ok(reset(ann, link["token"]))["email"] == "ann@example.org"
    refusal(ann.post("/account/link", json=link), 422, "bad_token")


def test_a_link_that_has_confirmed_its_address_says_so_while_that_is_true(inbox, ann):
    ok(ann.post("/account/email", json={"email": "new@example.org", "password": PASSWORD}))
    body = {"token": inbox.token("verify", to="new@example.org")}
    ok(ann.post("/account/verify", json=body))
    assert "confirmed already" in refusal(ann.post("/account/verify", json=body), 422, "bad_token")
    ok(ann.post("/account/email", json={"email": "", "password": PASSWORD}))
    assert "used already" in refusal(ann.post("/account/verify", json=body), 422, "bad_token")
