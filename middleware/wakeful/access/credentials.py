"""Name validation and secret hashing for accounts and API tokens."""

import hashlib

from wakeful_models.core.errors import WakefulError

MAX_NAME_LENGTH = 60


def hash_secret(secret: str) -> str:
    """Return the digest to store. `secret` is long and random, so a fast hash is sufficient."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def validate_name(name: str, field: str = "name") -> str:
    """Return `name` with whitespace normalized, or raise an error that names `field`."""
    name = " ".join(name.split())
    # The audit log reserves the colon for tokens and the command line.
    if not (0 < len(name.casefold()) <= MAX_NAME_LENGTH and name.isprintable()) or ":" in name:
        raise WakefulError(
            f"{field}: use 1 to {MAX_NAME_LENGTH} printable characters, and no colon."
        )
    return name
