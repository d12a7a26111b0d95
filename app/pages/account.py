"""Pages for the account, sign-up, sign-in and recovery. Scripts submit their forms to the API."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from app.accounts.service import find_account
from app.pages.rendering import ThePage
from app.players.sessions import sign_ins_of
from app.web.services import TheServices

router = APIRouter(prefix="/account")


@router.get("")
def account(page: ThePage, services: TheServices) -> Response:
    session = page.visitor.verified_session
    if session is None or session.player.is_guest:
        return page.render("account/guest.html")
    with services.database.read() as conn:
        sign_ins = sign_ins_of(conn, session.player.id, session.token)
        found = find_account(conn, session.player.name)
    return page.render(
        "account/account.html",
        sign_ins=sign_ins,
        email=found.email if found else None,
        is_host=found and found.is_host,
        pending_email=services.recovery.pending_address(session.player.id),
        sends_mail=bool(services.settings.smtp_url),
    )


@router.get("/sign-up")
def sign_up(page: ThePage) -> Response:
    if page.visitor.player and not page.visitor.player.is_guest:
        return RedirectResponse("/account")
    return page.render("account/sign_up.html")


@router.get("/sign-in")
def sign_in(page: ThePage) -> Response:
    return page.render("account/sign_in.html")


@router.get("/recover")
def recover(page: ThePage, services: TheServices) -> Response:
    return page.render("account/recover.html", sends_mail=bool(services.settings.smtp_url))


@router.get("/reset")
def reset(page: ThePage) -> Response:
    return page.render("account/reset.html")


@router.get("/verify")
def verify(page: ThePage) -> Response:
    return page.render("account/verify.html")
