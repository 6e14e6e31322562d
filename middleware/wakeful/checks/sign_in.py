"""Checks the OpenID Connect provider, and the second factor of local accounts."""

import asyncio
from collections.abc import Iterator

from wakeful.access.oidc import OidcClient, ProviderError
from wakeful.checks.findings import Deployment, Finding, report_failure, report_ok, report_warning
from wakeful.store.accounts import list_users
from wakeful.store.authenticators import is_totp_required, list_enrolled_user_keys

_SUBJECT = "sign-in"


def check_provider(deployment: Deployment) -> Iterator[Finding]:
    if (settings := deployment.settings.oidc) is None:
        return
    client = OidcClient(settings, deployment.settings.base_url)
    try:
        asyncio.run(client.verify_credentials())
    except ProviderError as error:
        remedy = "Check oidc.issuer, oidc.client_id and oidc.client_secret."
        yield report_failure(_SUBJECT, f"{error} {remedy}")
    else:
        reminder = f"It must allow the redirect URI {client.redirect_uri}."
        yield report_ok(_SUBJECT, f"The provider accepts the client's credentials. {reminder}")


def check_second_factor(deployment: Deployment) -> Iterator[Finding]:
    if deployment.database is None:
        return
    with deployment.database.read() as connection:
        users, is_required = list_users(connection), is_totp_required(connection)
        enrolled_keys = list_enrolled_user_keys(connection)
    local_keys = {user.key for user in users if not (user.disabled or user.oidc_subject)}
    if deployment.settings.oidc and not local_keys:
        remedy = "Keep one local supervisor: `wakeful users add NAME --role supervisor`."
        yield report_warning(_SUBJECT, f"Nobody can sign in while the provider is down. {remedy}")
    count_text = f"Local accounts without an authenticator: {len(local_keys - enrolled_keys)}."
    if is_required:
        yield report_ok(_SUBJECT, f"Authenticator codes are required. {count_text}")
    elif local_keys - enrolled_keys:
        yield report_warning(_SUBJECT, f"{count_text} Run `wakeful users require-totp`.")
