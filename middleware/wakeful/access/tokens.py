"""API tokens that can be scoped and revoked."""

import secrets
from dataclasses import dataclass

from wakeful.access.credentials import hash_secret, validate_name
from wakeful.schemas.roles import Scope
from wakeful.store.api_tokens import ApiToken, delete_token, insert_token, list_tokens
from wakeful.store.audit import insert_audit_entry
from wakeful.store.database import Connection
from wakeful_models.core.errors import WakefulError


@dataclass(frozen=True)
class Tokens:
    """Audited token changes by `actor`, in the transaction of `connection`."""

    connection: Connection
    actor: str
    now: float

    def add_token(self, name: str, scope: Scope) -> str:
        """Return the new token. Only its digest is stored."""
        name, secret = validate_name(name), f"wkf_{secrets.token_urlsafe()}"
        if any(token.name == name for token in list_tokens(self.connection)):
            raise WakefulError("name: there is already a token with this name.")
        insert_token(self.connection, ApiToken(name, hash_secret(secret), scope.value, self.now))
        insert_audit_entry(self.connection, self.actor, f"added a {scope} token", name, self.now)
        return secret

    def revoke_token(self, name: str) -> None:
        if not delete_token(self.connection, validate_name(name)):
            raise WakefulError("name: there is no such token. See `wakeful tokens list`.")
        insert_audit_entry(self.connection, self.actor, "revoked a token", name, self.now)
