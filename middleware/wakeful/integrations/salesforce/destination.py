"""One Salesforce record a session, upserted by its external id."""

import threading
from collections.abc import Sequence
from typing import Annotated, Any

import httpx
from pydantic import BaseModel, Field, HttpUrl, TypeAdapter, ValidationError

from wakeful.integrations.destination import Destination, OutgoingEvent, format_value
from wakeful.integrations.http_client import RemoteError, join_url, parse_response
from wakeful.settings.crm import SalesforceSettings
from wakeful_policies.retries import MAX_REJECTIONS

_TRANSIENT_ERROR_CODES = {"UNABLE_TO_LOCK_ROW", "REQUEST_LIMIT_EXCEEDED"}
_Name = Annotated[str, Field(pattern=r"^\w{1,80}$")]


class _Token(BaseModel):
    access_token: str
    instance_url: HttpUrl


class _Error(BaseModel):
    """Without its `message`, which repeats the refused value."""

    code: _Name = Field(alias="errorCode")
    fields: list[_Name] = []


class _Choice(BaseModel):
    value: str


class _Field(BaseModel):
    name: str
    updateable: bool = False
    unique: bool = False
    external_id: bool = Field(False, alias="externalId")
    restricted: bool = Field(False, alias="restrictedPicklist")
    choices: list[_Choice] = Field([], alias="picklistValues")


class _Description(BaseModel):
    fields: list[_Field]


class SalesforceDestination(Destination[SalesforceSettings]):
    def __init__(self, settings: SalesforceSettings) -> None:
        super().__init__(settings)
        self._token: _Token | None = None
        self._token_lock = threading.Lock()

    def send_event(self, outgoing: OutgoingEvent) -> str:
        settings, session_id = self.settings, str(outgoing.data["session_id"])
        record = {
            # A multi-select picklist is one string.
            name: (format_value(value, ";") or None) if isinstance(value, list | dict) else value
            for name, value in settings.map_fields(outgoing.data).items()
        }
        constants = {} if outgoing.record_id else settings.constants
        # By default Salesforce reruns assignment rules, which takes a Case from its owner.
        assigns = settings.assign_on_create and not (outgoing.record_id or outgoing.is_retry)
        path = f"{settings.session_field}/{session_id}"
        self._send_request("PATCH", path, assigns, json=constants | record)
        return session_id

    def find_configuration_problems(self, tags: Sequence[str]) -> list[str]:
        settings, problems = self.settings, []
        described = parse_response(self._send_request("GET", "describe"), _Description)
        remote_fields = {field.name.lower(): field for field in described.fields}
        key = remote_fields.get(settings.session_field.lower())
        if not (key and key.external_id and key.unique):
            problems.append(f"Make {settings.session_field} a unique External ID text field.")
        for name in (*settings.fields, *settings.constants):
            field = remote_fields.get(name.lower())
            if not (field and field.updateable):
                problems.append(f"Add {name} to {settings.object}, and let the app's user edit it.")
            elif field.restricted and name in settings.fields:
                allowed = {choice.value for choice in field.choices}
                if missing := [v for v in settings.list_choices(name, tags) if v not in allowed]:
                    problems.append(f"Add to the picklist {name}, or map: {', '.join(missing)}.")
        return problems

    def _send_request(
        self, method: str, path: str, assigns: bool = False, **options: Any
    ) -> httpx.Response:
        settings = self.settings
        path = f"/services/data/v{settings.api_version}/sobjects/{settings.object}/{path}"

        def send_with_token(token: _Token) -> httpx.Response:
            url = join_url(token.instance_url, path)
            headers = {
                "Authorization": f"Bearer {token.access_token}",
                "Sforce-Auto-Assign": "TRUE" if assigns else "FALSE",
            }
            try:
                return self._http.send_request(method, url, headers=headers, **options)
            except RemoteError as error:
                raise _classify_error(error) from None

        token = self._token or self._sign_in(None)
        try:
            return send_with_token(token)
        except RemoteError as error:
            # A token comes with no expiry time, so a 401 is the only sign.
            if error.failure.status != 401:
                raise
        return send_with_token(self._sign_in(token))

    def _sign_in(self, expired: _Token | None) -> _Token:
        settings = self.settings
        form = {
            "grant_type": "client_credentials",
            "client_id": settings.client_id.get_secret_value(),
            "client_secret": settings.client_secret.get_secret_value(),
        }
        with self._token_lock:
            if self._token is None or self._token is expired:
                url = join_url(settings.url, "/services/oauth2/token")
                try:
                    self._token = parse_response(
                        self._http.send_request("POST", url, data=form), _Token
                    )
                except RemoteError as error:
                    # Wrong credentials get 400, which must not count as a rejection of the event.
                    raise error.with_failure_fields(
                        cause=f"{error} at sign-in", max_rejections=None
                    ) from None
            return self._token


def _classify_error(error: RemoteError) -> RemoteError:
    if error.failure.status == 300:
        cause = "several records have this session's id"
        return error.with_failure_fields(cause=cause, max_rejections=MAX_REJECTIONS)
    try:
        first, *_ = TypeAdapter(list[_Error]).validate_json(error.reply)
    except ValidationError, ValueError:
        return error
    allowed = None if first.code in _TRANSIENT_ERROR_CODES else error.failure.max_rejections
    return error.with_failure_fields(
        cause=" ".join([str(error), first.code, *first.fields]), max_rejections=allowed
    )
