"""Time-based one-time codes (RFC 6238) as a second factor for local accounts."""

import hmac
import math
import secrets
import unicodedata
from typing import NamedTuple

import pyotp

from wakeful.access.credentials import hash_secret
from wakeful.store import authenticators as queries
from wakeful.store.accounts import User
from wakeful.store.audit import insert_audit_entry
from wakeful.store.authenticators import Authenticator
from wakeful.store.database import Connection

_CHALLENGE_SECONDS = 900
_STEP_SECONDS = 30
# Only someone who has the password can cause a lockout, so it may be long.
_MAX_FAILURES_BEFORE_LOCKOUT = 5
_INITIAL_LOCKOUT_SECONDS = 60
_MAX_LOCKOUT_DOUBLINGS = 6


class Challenge(NamedTuple):
    """A sign-in that has passed the first factor and needs a code."""

    token: str
    user: User
    new_secret: str | None
    """The secret to enrol, if `user` has no authenticator."""

    @property
    def provisioning_uri(self) -> str:
        generator = pyotp.TOTP(self.new_secret or "", name=self.user.name, issuer="Wakeful")
        return generator.provisioning_uri()


def needs_code(connection: Connection, user: User) -> bool:
    is_enrolled = queries.find_authenticator(connection, user.key) is not None
    return is_enrolled or queries.is_totp_required(connection)


def set_totp_required(connection: Connection, is_required: bool, actor: str, now: float) -> None:
    """Applies from each person's next sign-in, so that nobody loses alerts during a shift."""
    queries.save_totp_required(connection, is_required)
    action = f"made authenticator codes {'required' if is_required else 'optional'}"
    insert_audit_entry(connection, actor, action, "", now)


def create_challenge(connection: Connection, user: User, now: float) -> Challenge:
    """Replace any earlier challenge of `user`."""
    is_enrolled = queries.find_authenticator(connection, user.key) is not None
    token, new_secret = secrets.token_urlsafe(), None if is_enrolled else pyotp.random_base32()
    expires_at = now + _CHALLENGE_SECONDS
    queries.save_challenge(connection, user.key, hash_secret(token), new_secret, expires_at)
    return Challenge(token, user, new_secret)


def find_challenge(connection: Connection, token: str, now: float) -> Challenge | None:
    stored = queries.find_challenge(connection, hash_secret(token), now)
    return Challenge(token, *stored) if stored else None


def answer_challenge(
    connection: Connection, challenge: Challenge, code: str, now: float
) -> str | None:
    """Consume `challenge` and return None if `code` is valid; otherwise return an error message.

    The caller must commit in both cases, so that failures count on every replica.
    """
    user = challenge.user
    enrolled = queries.find_authenticator(connection, user.key)
    authenticator = enrolled or Authenticator(user.key, challenge.new_secret or "")
    if authenticator.locked_until > now:
        minutes = math.ceil((authenticator.locked_until - now) / 60)
        return f"Too many wrong codes. Try again in {minutes} min, or ask an admin to reset it."
    step = _find_matching_step(authenticator.secret, code, now)
    if step is not None and step > authenticator.last_step:
        queries.save_authenticator(connection, Authenticator(user.key, authenticator.secret, step))
        queries.delete_challenge(connection, user.key)
        if not enrolled:
            insert_audit_entry(connection, user.name, "added an authenticator", user.name, now)
        return None
    if enrolled:
        queries.save_authenticator(connection, _count_failure(enrolled, now))
        insert_audit_entry(connection, user.name, "entered a wrong code", "", now)
    if step is not None:
        return "This code has been used. Wait for the next one."
    return "Wrong code. Check that the phone's clock is right."


def _find_matching_step(secret: str, code: str, now: float) -> int | None:
    """Return the time step of `code`, allowing one step of clock drift in either direction."""
    # Input methods may produce full-width digits, and apps show a space in the middle.
    digits = "".join(unicodedata.normalize("NFKC", code).split()).encode(errors="replace")
    generator, current = pyotp.TOTP(secret), int(now // _STEP_SECONDS)
    for step in (current + 1, current, current - 1):
        if hmac.compare_digest(generator.generate_otp(step).encode(), digits):
            return step
    return None


def _count_failure(authenticator: Authenticator, now: float) -> Authenticator:
    failure_count = authenticator.failure_count + 1
    doublings = min(failure_count - _MAX_FAILURES_BEFORE_LOCKOUT, _MAX_LOCKOUT_DOUBLINGS)
    locked_until = now + _INITIAL_LOCKOUT_SECONDS * 2**doublings if doublings >= 0 else 0
    return authenticator._replace(failure_count=failure_count, locked_until=locked_until)
