"""The API's routes for sessions, account settings and recovery."""

from fastapi import APIRouter, BackgroundTasks, Response
from fastapi.responses import StreamingResponse

from app.accounts import mail, player_data, schemas
from app.engine.messages import Message
from app.errors import Code, Problem, check_both
from app.players.schemas import SignIn
from app.players.sessions import close_session_by_id, close_sessions, sign_ins_of
from app.players.visitor import CurrentVisitor
from app.web.rate_limits import DOWNLOADS
from app.web.services import TheServices

router = APIRouter(tags=["account"])


@router.delete("/session", status_code=204)
def sign_out(visitor: CurrentVisitor, services: TheServices) -> None:
    services.accounts.sign_out(visitor)


@router.get("/sessions")
def list_sign_ins(visitor: CurrentVisitor, services: TheServices) -> list[SignIn]:
    session = visitor.require_account()
    with services.database.read() as conn:
        return sign_ins_of(conn, session.player.id, session.token)


@router.delete("/sessions", status_code=204)
def end_other_sign_ins(visitor: CurrentVisitor, services: TheServices) -> None:
    session = visitor.require_account()
    with services.database.write() as conn:
        close_sessions(conn, session.player.id, keep_token=session.token)


@router.delete("/sessions/{session_id}", status_code=204)
def end_sign_in(session_id: str, visitor: CurrentVisitor, services: TheServices) -> None:
    session = visitor.require_account()
    with services.database.write() as conn:
        if not (session_id.isalnum() and close_session_by_id(conn, session.player.id, session_id)):
            raise Problem(Code.NOT_FOUND, Message("That sign-in has ended already."))


@router.delete("/account", status_code=204)
def delete_account(
    body: schemas.DeleteRequest, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Erases the player, whether guest or account. Their daily results stay, without a name."""
    services.accounts.delete(visitor, body.password)


@router.get("/me/export")
def export(visitor: CurrentVisitor, services: TheServices) -> Response:
    """Returns everything that is stored about the player, as a JSON file."""
    if visitor.player is None:
        raise Problem(Code.NOT_FOUND, Message("Nothing is stored about you."))
    services.limits.enforce(DOWNLOADS, visitor.player.id)
    return StreamingResponse(
        player_data.export(services.database, visitor.player.id, services.clock()),
        media_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="heart-and-pyramid.json"'},
    )


@router.post("/account/password", status_code=204)
def change_password(
    body: schemas.NewPasswordRequest, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Changes the password, and ends every other sign-in."""
    services.accounts.change_password(visitor, body.password, body.new_password)


@router.post("/account/recovery-code")
def renew_recovery_code(
    body: schemas.NewCodeRequest, visitor: CurrentVisitor, services: TheServices
) -> schemas.NewRecoveryCode:
    return services.accounts.renew_recovery_code(visitor, body.name, body.password)


@router.post("/account/recover")
def recover(
    body: schemas.RecoverRequest, visitor: CurrentVisitor, services: TheServices
) -> schemas.NamedRecoveryCode:
    """Sets a new password by recovery code, and ends every sign-in."""
    return services.recovery.use_code(
        body.name, body.recovery_code, body.new_password, visitor.client
    )


@router.post("/account/email", status_code=204)
def change_address(
    body: schemas.NewAddressRequest, visitor: CurrentVisitor, services: TheServices
) -> None:
    """Mails a confirmation link to the address, which is saved once that link is used."""
    account, email = check_both(
        lambda: services.accounts.confirm(visitor, body.password),
        lambda: body.email.strip() and services.recovery.checked_address(body.email),
    )
    if email:
        services.recovery.propose_address(account, email, visitor.client)
    else:
        services.recovery.remove_address(account)


@router.post("/account/link")
def look_at_link(body: schemas.LinkRequest, services: TheServices) -> schemas.LinkView:
    """Describes a mailed link that is still valid, without using it up."""
    return services.recovery.look_at_link(body.purpose, body.token)


@router.post("/account/verify", status_code=204)
def verify_address(body: schemas.TokenRequest, services: TheServices) -> None:
    services.recovery.confirm_address(body.token)


@router.post("/account/reset-link", status_code=204)
def ask_for_reset_link(
    body: schemas.AddressRequest,
    visitor: CurrentVisitor,
    services: TheServices,
    background: BackgroundTasks,
) -> None:
    """Mails a password reset link. The response does not reveal whether the address is known."""
    for each in services.recovery.ask_for_reset(body.email, visitor.client):
        background.add_task(mail.send_quietly, services.settings, each)


@router.post("/account/reset")
def reset_password(body: schemas.ResetRequest, services: TheServices) -> schemas.NewRecoveryCode:
    """Sets a new password by link, and ends every sign-in."""
    return services.recovery.use_reset_link(body.token, body.new_password)
