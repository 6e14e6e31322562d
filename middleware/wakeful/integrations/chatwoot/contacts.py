"""Identifies a Chatwoot contact without storing its phone number or e-mail address."""

import hmac
from contextlib import closing

from wakeful.integrations.addresses import normalize_address
from wakeful.integrations.chatwoot.client import ChatwootClient
from wakeful.integrations.http_client import HttpClient
from wakeful.settings.listeners import ChatwootAccount

_TIMEOUT_SECONDS = 5


def format_person_id(account: ChatwootAccount, contact_id: int) -> str:
    return f"chatwoot:{account.account_id}:contact:{contact_id}"


def hash_contact_address(account: ChatwootAccount, address: str) -> str:
    """`address` is the result of `normalize_address`."""
    key = account.api_token.get_secret_value().encode()
    return hmac.digest(key, address.encode(errors="replace"), "sha256").hex()


def fetch_person_ids(account: ChatwootAccount, address: str) -> list[str]:
    """Return the contacts that now have the normalized `address`. Raise RemoteError on failure."""
    with closing(HttpClient(_TIMEOUT_SECONDS)) as http:
        contacts = ChatwootClient(account, http).search_contacts(address)
    # Chatwoot also matches substrings and names.
    return [
        format_person_id(account, contact.id)
        for contact in contacts
        if address in (normalize_address(contact.email or ""), contact.phone_number)
    ]
