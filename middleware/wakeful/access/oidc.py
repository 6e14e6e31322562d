"""The OpenID Connect authorization code flow, with PKCE. Authlib validates the ID token."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from pydantic import BaseModel

from wakeful.access.credentials import hash_secret
from wakeful.schemas.roles import StaffRole
from wakeful.settings.sign_in import OidcSettings
from wakeful_models.core.errors import WakefulError

CALLBACK_PATH = "/console/sign-in/callback"
_TIMEOUT_SECONDS = 10

logger = logging.getLogger(__name__)


class ProviderError(WakefulError):
    pass


class PendingAuthorization(BaseModel):
    """What the browser must present at the callback."""

    state: str
    nonce: str
    code_verifier: str


class ProviderIdentity(NamedTuple):
    subject: str
    """A digest of the issuer and `sub`, the only claims that identify a person permanently."""
    name: str
    role: StaffRole | None


class OidcClient:
    def __init__(self, settings: OidcSettings, base_url: str) -> None:
        # Authlib takes a tenth of the start-up time, so it is imported only if it is configured.
        from authlib.integrations.starlette_client import OAuth

        self._settings, self.redirect_uri = settings, base_url + CALLBACK_PATH
        issuer = str(settings.issuer).rstrip("/")
        self._client: Any = OAuth().register(
            "provider",
            client_id=settings.client_id.get_secret_value(),
            client_secret=settings.client_secret.get_secret_value(),
            server_metadata_url=f"{issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": " ".join(dict.fromkeys(("openid", *settings.scopes))),
                "code_challenge_method": "S256",
                "timeout": _TIMEOUT_SECONDS,
            },
        )

    async def begin_authorization(self) -> tuple[str, PendingAuthorization]:
        """Return the provider's URL to redirect to, and the values to keep until the callback."""
        with _translate_errors("discovery"):
            values = await self._client.create_authorization_url(self.redirect_uri)
        return values["url"], PendingAuthorization.model_validate(values)

    async def fetch_identity(self, code: str, pending: PendingAuthorization) -> ProviderIdentity:
        client, settings = self._client, self._settings
        with _translate_errors("the token exchange"):
            token = await client.fetch_access_token(
                self.redirect_uri, code=code, code_verifier=pending.code_verifier
            )
        with _translate_errors("ID token validation"):
            claims = token["userinfo"] = dict(await client.parse_id_token(token, pending.nonce))
        # Some providers return profile and group claims only from the UserInfo endpoint.
        if None in (get_claim(claims, settings.role_claim), get_claim(claims, settings.name_claim)):
            with _translate_errors("the UserInfo request"):
                claims = {**await client.userinfo(token=token), **claims}
        name = get_claim(claims, settings.name_claim) or claims.get("email") or claims["sub"]
        subject = hash_secret(f"{claims['iss']} {claims['sub']}")
        return ProviderIdentity(subject, str(name), select_role(claims, settings))

    async def verify_credentials(self) -> None:
        """Raise ProviderError unless discovery, the signing keys and the client secret work."""
        with _translate_errors("discovery"):
            await self._client.fetch_jwk_set()
        with _translate_errors("client authentication"):
            try:
                await self._client.fetch_access_token(
                    self.redirect_uri, code="wakeful-check", code_verifier="0" * 43
                )
            except Exception as error:
                # RFC 6749, 5.2: a provider that accepts the client rejects only the unknown code.
                if getattr(error, "error", None) != "invalid_grant":
                    raise


def get_claim(claims: Mapping[str, Any], path: str) -> Any:
    """Return the claim named `path` (a name may contain dots), or the value at that dotted path."""
    if path in claims:
        return claims[path]
    name, _, rest = path.partition(".")
    return get_claim(claims[name], rest) if isinstance(claims.get(name), Mapping) else None


def select_role(claims: Mapping[str, Any], settings: OidcSettings) -> StaffRole | None:
    claim = get_claim(claims, settings.role_claim)
    values = claim if isinstance(claim, list | dict) else [claim]
    return next((role for value, role in settings.roles.items() if value in values), None)


@contextmanager
def _translate_errors(step: str) -> Iterator[None]:
    """Raise ProviderError with the OAuth error code or exception type, never a response body."""
    try:
        yield
    except Exception as error:
        cause = str(getattr(error, "error", None) or type(error).__name__)[:60]
        logger.warning("OpenID Connect failed at %s: %r", step, cause)
        raise ProviderError(f"The sign-in provider failed at {step}: {cause}.") from None
