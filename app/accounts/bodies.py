"""What the account routes are sent, and what they answer."""

from pydantic import BaseModel, Field

from app.web.fields import Body, Typed


class Credentials(Body):
    name: Typed
    password: Typed


class SignInRequest(Credentials):
    merge: bool = Field(default=True, description="Bring this browser's guest into the account")


class Confirmed(Body):
    password: Typed


class DeleteRequest(Body):
    password: Typed = Field(default="", description="A guest needs none")


class NewPasswordRequest(Confirmed):
    new_password: Typed


class AddressRequest(Body):
    email: Typed


class NewAddressRequest(Confirmed):
    email: Typed = Field(description="Empty, to remove the address")


class TokenRequest(Body):
    token: Typed


class ResetRequest(TokenRequest):
    new_password: Typed


class RecoverRequest(Body):
    name: Typed
    recovery_code: Typed
    new_password: Typed


class RecoveryCode(BaseModel):
    recovery_code: str = Field(description="Shown this once; it replaces any earlier one")


class NamedRecoveryCode(RecoveryCode):
    name: str
