"""A client for Chatwoot's API. No method can send anything to a seeker."""

from typing import Any

import httpx
from pydantic import AliasChoices, AliasPath, BaseModel, Field

from wakeful.integrations.chatwoot.payloads import Contact, Conversation, Message
from wakeful.integrations.http_client import HttpClient, join_url, parse_response
from wakeful.integrations.payloads import parse_items
from wakeful.settings.listeners import ChatwootAccount


class _Listing(BaseModel):
    items: list[Any] = Field(validation_alias=AliasChoices("payload", AliasPath("data", "payload")))


class Inbox(BaseModel):
    id: int


class Label(BaseModel):
    title: str


class ChatwootClient:
    def __init__(self, account: ChatwootAccount, http: HttpClient) -> None:
        self._url = join_url(account.url, f"/api/v1/accounts/{account.account_id}")
        self._headers = {"api_access_token": account.api_token.get_secret_value()}
        self._http = http

    def list_conversations(self, page: int) -> list[Conversation]:
        """Return one page, most recently active first."""
        query = {"status": "all", "sort_by": "last_activity_at_desc", "page": page}
        return parse_items(Conversation, self._fetch_items("/conversations", query))

    def get_conversation(self, number: int) -> Conversation:
        return parse_response(self._send_request("GET", f"/conversations/{number}"), Conversation)

    def list_messages(self, number: int, before: int | None = None) -> list[Message]:
        """Return the latest 20 messages, or the 20 before the ID `before`."""
        query = {"before": before} if before else {}
        return parse_items(Message, self._fetch_items(f"/conversations/{number}/messages", query))

    def search_contacts(self, text: str) -> list[Contact]:
        """Return the first 15 contacts with `text` in their name or an address."""
        return parse_items(Contact, self._fetch_items("/contacts/search", {"q": text}))

    def list_inbox_ids(self) -> set[int]:
        return {inbox.id for inbox in parse_items(Inbox, self._fetch_items("/inboxes", {}))}

    def list_label_titles(self) -> set[str]:
        return {label.title for label in parse_items(Label, self._fetch_items("/labels", {}))}

    def add_note(self, number: int, text: str) -> None:
        # Without `private`, Chatwoot would send it to the seeker.
        note = {"content": text, "message_type": "outgoing", "private": True}
        parse_response(
            self._send_request("POST", f"/conversations/{number}/messages", json=note), Message
        )

    def add_labels(self, number: int, labels: list[str]) -> None:
        # The conversation's own route replaces the whole set, and so can drop a counselor's label.
        action = {"type": "Conversation", "ids": [number], "labels": {"add": labels}}
        self._send_request("POST", "/bulk_actions", json=action)

    def set_urgent_priority(self, number: int) -> None:
        self._send_request(
            "POST", f"/conversations/{number}/toggle_priority", json={"priority": "urgent"}
        )

    def _fetch_items(self, path: str, query: dict[str, Any]) -> list[Any]:
        return parse_response(self._send_request("GET", path, params=query), _Listing).items

    def _send_request(self, method: str, path: str, **options: Any) -> httpx.Response:
        return self._http.send_request(method, self._url + path, headers=self._headers, **options)
