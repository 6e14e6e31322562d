"""The `oidc` section of the settings."""

from typing import Annotated

from pydantic import AfterValidator, Field, HttpUrl

from wakeful.schemas.roles import StaffRole
from wakeful.settings.base import SettingsModel
from wakeful.settings.secrets import Secret
from wakeful_models.core.records import AS_KEYWORD

_LOOPBACK_HOSTS = {"localhost", "127.0.0.1", "[::1]"}


def _validate_issuer(issuer: HttpUrl) -> HttpUrl:
    if issuer.scheme != "https" and issuer.host not in _LOOPBACK_HOSTS:
        raise ValueError("The client secret would be sent unencrypted. Use an https URL")
    if "/.well-known/" in str(issuer):
        raise ValueError("This is the discovery URL. Remove the part from /.well-known/ on")
    return issuer


class OidcSettings(SettingsModel):
    issuer: Annotated[HttpUrl, AfterValidator(_validate_issuer)]
    client_id: Secret
    client_secret: Secret
    roles: Annotated[dict[str, Annotated[StaffRole, AS_KEYWORD]], Field(min_length=1)]
    """Maps values of `role_claim` to roles. The first entry that the user has applies."""
    role_claim: str = "groups"
    """A claim name, or a dotted path into a claim, such as `realm_access.roles`."""
    name_claim: str = "name"
    scopes: tuple[str, ...] = ("profile", "email")
    """Requested in addition to `openid`."""
    label: str = "your organisation's account"
