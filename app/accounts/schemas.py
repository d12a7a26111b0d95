"""The request and response bodies of the account routes."""

from typing import Literal

from pydantic import BaseModel, Field

from app.web.fields import Body, UserText


class Credentials(Body):
    name: UserText
    password: UserText


class SignInRequest(Credentials):
    merge: bool = Field(default=True, description="Merge this browser's guest into the account")


class PasswordRequest(Body):
    password: UserText


class NewCodeRequest(PasswordRequest):
    name: UserText | None = Field(default=None, description="Needed only when not signed in")


class DeleteRequest(Body):
    password: UserText = Field(default="", description="Not needed for a guest")


class NewPasswordRequest(PasswordRequest):
    new_password: UserText


class AddressRequest(Body):
    email: UserText


class NewAddressRequest(PasswordRequest):
    email: UserText = Field(description="Empty, to remove the address")


class TokenRequest(Body):
    token: UserText


class LinkRequest(TokenRequest):
    purpose: Literal["reset", "verify"]


class ResetRequest(TokenRequest):
    new_password: UserText


class RecoverRequest(Body):
    name: UserText
    recovery_code: UserText
    new_password: UserText


class RecoveryCode(BaseModel):
    recovery_code: str = Field(description="Shown only once. Replaces any earlier code")


class NamedRecoveryCode(RecoveryCode):
    name: str


class NewRecoveryCode(NamedRecoveryCode):
    email: str | None = Field(description="The address that can reset the password")


class LinkView(BaseModel):
    name: str = Field(description="The name of the link's account")
    email: str | None = Field(description="The address that a `verify` link confirms")
