"""The request and response bodies of the account routes."""

from typing import Literal

from pydantic import BaseModel, Field

from app.web.fields import Body, Typed


class Credentials(Body):
    name: Typed
    password: Typed


class SignInRequest(Credentials):
    merge: bool = Field(default=True, description="Merge this browser's guest into the account")


class PasswordRequest(Body):
    password: Typed


class NewCodeRequest(PasswordRequest):
    name: Typed | None = Field(default=None, description="Needed only when not signed in")


class DeleteRequest(Body):
    password: Typed = Field(default="", description="Not needed for a guest")


class NewPasswordRequest(PasswordRequest):
    new_password: Typed


class AddressRequest(Body):
    email: Typed


class NewAddressRequest(PasswordRequest):
    email: Typed = Field(description="Empty, to remove the address")


class TokenRequest(Body):
    token: Typed


class LinkRequest(TokenRequest):
    purpose: Literal["reset", "verify"]


class ResetRequest(TokenRequest):
    new_password: Typed


class RecoverRequest(Body):
    name: Typed
    recovery_code: Typed
    new_password: Typed


class RecoveryCode(BaseModel):
    recovery_code: str = Field(description="Shown only once. Replaces any earlier code")


class NamedRecoveryCode(RecoveryCode):
    name: str


class NewRecoveryCode(NamedRecoveryCode):
    email: str | None = Field(description="The address that can reset the password")


class LinkView(BaseModel):
    name: str = Field(description="The name of the link's account")
    email: str | None = Field(description="The address that a `verify` link confirms")
