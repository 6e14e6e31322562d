"""Keyed hashes of Rasa's ids, which are often phone numbers or contain them."""

import hmac


def compute_pseudonym(key: str, identifier: str) -> str:
    return hmac.digest(key.encode(), identifier.encode(errors="surrogatepass"), "sha256").hex()[:32]
