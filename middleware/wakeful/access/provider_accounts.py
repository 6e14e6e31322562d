"""Creates and updates the account of a person whom the OpenID Connect provider authenticated."""

from itertools import count

from wakeful.access.accounts import Accounts, build_user_key, find_user
from wakeful.access.credentials import MAX_NAME_LENGTH
from wakeful.access.oidc import ProviderIdentity
from wakeful.store import accounts as queries
from wakeful.store.accounts import User
from wakeful.store.audit import insert_audit_entry
from wakeful.store.database import Connection

_ACTOR = "oidc: provider"
_MAX_SUFFIX_LENGTH = len(" (999)")


def sign_in_identity(connection: Connection, identity: ProviderIdentity, now: float) -> str | None:
    """Return a sign-in token, or None if `identity` has no role or its account is disabled."""
    user = queries.find_user_by_subject(connection, identity.subject)
    if user and user.role != identity.role:
        queries.delete_user_sign_ins(connection, user.key)
    if identity.role is None or (user and user.disabled):
        actor = user.name if user else _ACTOR
        insert_audit_entry(connection, actor, "was refused sign-in: no role, or disabled", "", now)
        return None
    if user is None:
        name = _allocate_name(connection, identity.name)
        user = User(build_user_key(name), name, identity.role, oidc_subject=identity.subject)
        queries.insert_user(connection, user)
        insert_audit_entry(connection, _ACTOR, f"added a {user.role} account", name, now)
    elif user.role != identity.role:
        queries.update_user(connection, user.key, role=identity.role.value)
        insert_audit_entry(connection, _ACTOR, f"changed a role to {identity.role}", user.name, now)
    return Accounts(connection, user.name, now).sign_in()


def _allocate_name(connection: Connection, claimed_name: str) -> str:
    """Return an unused valid name. A name claim never gives access to an existing account."""
    characters = (char if char.isprintable() and char != ":" else " " for char in claimed_name)
    name = " ".join("".join(characters).split())[:MAX_NAME_LENGTH] or "Staff"
    while len(name.casefold()) > MAX_NAME_LENGTH - _MAX_SUFFIX_LENGTH:
        name = name[:-1].rstrip()
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(name for name in candidates if not find_user(connection, name))
