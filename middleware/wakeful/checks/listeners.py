"""Checks each provider's API credentials, and that a signed request reaches the listener."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from wakeful.checks.findings import Deployment, Finding, report_failure, report_ok, report_warning
from wakeful.checks.installation import TIMEOUT_SECONDS
from wakeful.checks.remedies import append_remedy
from wakeful.intake.chatwoot_polling import POLL_HEARTBEAT_NAME
from wakeful.integrations.chatwoot.client import ChatwootClient
from wakeful.integrations.chatwoot.signature import CLOCK_TOLERANCE_SECONDS, compute_signature
from wakeful.integrations.http_client import HttpClient, RemoteError, join_url
from wakeful.integrations.twilio.authors import AuthorResolver
from wakeful.settings.listeners import ChatwootListenerSettings
from wakeful.store.heartbeats import get_last_heartbeat

# Listeners verify the signature and then ignore this unknown event type.
_PROBE_EVENT = "wakeful_check"


def check_chatwoot(deployment: Deployment) -> Iterator[Finding]:
    subject, settings = "listener chatwoot", deployment.settings.listeners.chatwoot
    if settings is None:
        return
    yield _check_chatwoot_access(subject, settings)
    if deployment.database:
        with deployment.database.read() as connection:
            polled_at = get_last_heartbeat(connection, POLL_HEARTBEAT_NAME)
        if time.time() - (polled_at or 0) > CLOCK_TOLERANCE_SECONDS:
            yield report_warning(
                subject, "No poll has succeeded lately. Start the service, or read its log."
            )
    if public_url := deployment.settings.public_url:
        url, headers = join_url(public_url, "/listeners/chatwoot"), {}
        body, now = json.dumps({"event": _PROBE_EVENT}).encode(), str(int(time.time()))
        if settings.url_secret:
            url += f"/{settings.url_secret.get_secret_value()}"
        if settings.secret:
            request_signature = compute_signature(settings.secret.get_secret_value(), now, body)
            headers = {"X-Chatwoot-Timestamp": now, "X-Chatwoot-Signature": request_signature}
        yield _post_signed_probe(subject, url, content=body, headers=headers)


def check_twilio(deployment: Deployment) -> Iterator[Finding]:
    subject, settings = "listener twilio", deployment.settings.listeners.twilio
    if settings is None:
        return
    from twilio.request_validator import SIGNATURE_HEADER, RequestValidator

    from wakeful.api.listeners.twilio import get_webhook_url

    url, form = get_webhook_url(deployment.settings), {"EventType": _PROBE_EVENT}
    try:
        with closing(AuthorResolver(settings)) as authors:
            authors.fetch_resource("/Configuration")
    except RemoteError as error:
        yield report_failure(subject, f"Twilio's API: {append_remedy(str(error))}")
    else:
        yield report_ok(subject, "Twilio accepts account_sid and auth_token.")
    request_signature = RequestValidator(settings.auth_token.get_secret_value()).compute_signature(
        url, form
    )
    yield _post_signed_probe(subject, url, data=form, headers={SIGNATURE_HEADER: request_signature})


def _check_chatwoot_access(subject: str, settings: ChatwootListenerSettings) -> Finding:
    try:
        with closing(HttpClient(TIMEOUT_SECONDS)) as client:
            api = ChatwootClient(settings, client)
            api.list_conversations(1)
            visible_ids = api.list_inbox_ids()
    except RemoteError as error:
        nginx_hint = " Behind nginx, turn underscores_in_headers on." * (
            error.failure.status == 401
        )
        return report_failure(subject, f"Chatwoot's API: {append_remedy(str(error))}{nginx_hint}")
    if (hidden_ids := set(settings.inboxes) - visible_ids) or not visible_ids:
        inbox_text = f"the inbox {min(hidden_ids)}" if hidden_ids else "any inbox"
        return report_failure(
            subject, f"The token's agent cannot see {inbox_text}. Add the agent to it."
        )
    inboxes = ", ".join(map(str, sorted(settings.inboxes or visible_ids)))
    return report_ok(subject, f"Polling can read these inboxes: {inboxes}.")


def _post_signed_probe(subject: str, url: str, **request: Any) -> Finding:
    try:
        with closing(HttpClient(TIMEOUT_SECONDS)) as client:
            client.send_request("POST", url, **request)
    except RemoteError as error:
        restart_hint = "Restart the service with these settings, and let the proxy pass /listeners."
        text = (
            f"{error}. {restart_hint}"
            if error.failure.status in {403, 404}
            else append_remedy(str(error))
        )
        return report_failure(subject, f"A signed request to public_url: {text}")
    return report_ok(subject, "The service accepts a signed request at public_url.")
