"""Staff accounts. There is no default password: an account starts with a one-time link."""

import secrets
from dataclasses import dataclass
from typing import Any

from wakeful.access.credentials import hash_secret, validate_name
from wakeful.schemas.roles import StaffRole
from wakeful.store import accounts as queries
from wakeful.store.accounts import User
from wakeful.store.audit import insert_audit_entry
from wakeful.store.authenticators import delete_authenticator, delete_challenge
from wakeful.store.database import Connection
from wakeful_models.core.errors import WakefulError

INVITATION_HOURS = 48
# Longer than any shift, because a signed-out page shows no alerts.
SIGN_IN_SECONDS = 24 * 3_600


@dataclass(frozen=True)
class Accounts:
    """Audited account changes by `actor`, in the transaction of `connection`."""

    connection: Connection
    actor: str
    now: float

    def add_user(self, name: str, role: StaffRole) -> str:
        """Create an account and return its invitation token."""
        name = validate_name(name)
        if find_user(self.connection, name):
            raise WakefulError("name: there is already an account with this name.")
        queries.insert_user(self.connection, User(build_user_key(name), name, role))
        insert_audit_entry(self.connection, self.actor, f"added a {role} account", name, self.now)
        return self._issue_token(name, is_link=True)

    def reset_user(self, name: str) -> str:
        """Clear the password, enable the account and return a new invitation token."""
        require_local_user(self.connection, name)
        self._update_user(name, "reset an account", password_hash=None, disabled=False)
        return self._issue_token(name, is_link=True)

    def disable_user(self, name: str) -> None:
        self._update_user(name, "disabled an account", disabled=True)

    def enable_user(self, name: str) -> None:
        if require_user(self.connection, name).disabled:
            self._update_user(name, "enabled an account", disabled=False)

    def reset_authenticator(self, name: str) -> None:
        delete_authenticator(self.connection, require_local_user(self.connection, name).key)
        self._update_user(name, "reset an authenticator")

    def set_role(self, name: str, role: StaffRole) -> None:
        require_local_user(self.connection, name)
        self._update_user(name, f"changed a role to {role}", role=role.value)

    def set_password(self, password_hash: str) -> str:
        """Set the password of `actor` and return a new sign-in token."""
        require_local_user(self.connection, self.actor)
        self._update_user(self.actor, "set a password", password_hash=password_hash)
        return self._issue_token(self.actor, is_link=False)

    def sign_in(self) -> str:
        """Return a new sign-in token for `actor`."""
        queries.delete_expired_sign_ins(self.connection, self.now)
        insert_audit_entry(self.connection, self.actor, "signed in", "", self.now)
        return self._issue_token(self.actor, is_link=False)

    def _update_user(self, name: str, action: str, **values: Any) -> None:
        """Apply `values` to the account, revoke all its tokens and audit `action`."""
        user = require_user(self.connection, name)
        if values:
            queries.update_user(self.connection, user.key, **values)
        delete_challenge(self.connection, user.key)
        queries.delete_user_sign_ins(self.connection, user.key)
        insert_audit_entry(self.connection, self.actor, action, user.name, self.now)

    def _issue_token(self, name: str, is_link: bool) -> str:
        token, key = secrets.token_urlsafe(), build_user_key(name)
        expires_at = self.now + (INVITATION_HOURS * 3_600 if is_link else SIGN_IN_SECONDS)
        queries.insert_sign_in(self.connection, hash_secret(token), key, is_link, expires_at)
        return token


def build_invitation_url(base_url: str, token: str) -> str:
    return f"{base_url.rstrip('/')}/console/welcome/{token}"


def find_user(connection: Connection, name: str) -> User | None:
    return None if "\0" in name else queries.find_user_by_key(connection, build_user_key(name))


def require_user(connection: Connection, name: str) -> User:
    if (user := find_user(connection, name)) is None:
        raise WakefulError("name: there is no such account. See `wakeful users list`.")
    return user


def require_local_user(connection: Connection, name: str) -> User:
    """Reject a provider's account: local credentials would outlive its removal at the provider."""
    if (user := require_user(connection, name)).oidc_subject:
        raise WakefulError(
            f"{user.name} signs in through the provider. Change the role and credentials there."
        )
    return user


def find_user_by_token(
    connection: Connection, token: str, is_link: bool, now: float
) -> User | None:
    return queries.find_user_by_digest(connection, hash_secret(token), is_link, now)


def revoke_token(connection: Connection, token: str) -> None:
    queries.delete_sign_in(connection, hash_secret(token))


def build_user_key(name: str) -> str:
    return " ".join(name.split()).casefold()
