"""Django OAuth Toolkit, which does not use Authlib, as an OpenID Connect provider on loopback."""

import threading
from contextlib import contextmanager
from wsgiref.simple_server import make_server

import django
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path
from joserfc.jwk import RSAKey

CLAIMS_BY_USERNAME = {}
urlpatterns = []


def authenticate_by_header(get_response):
    """Django middleware that replaces the provider's login form with the header X-Username."""
    from django.contrib.auth.models import AnonymousUser, User

    def handle_request(request):
        username = request.headers.get("X-Username")
        request.user = (
            User.objects.get_or_create(username=username)[0] if username else AnonymousUser()
        )
        return get_response(request)

    return handle_request


def create_validator():
    from oauth2_provider.oauth2_validators import OAuth2Validator

    class ClaimValidator(OAuth2Validator):
        oidc_claim_scope = None

        def get_additional_claims(self, request):
            claims = CLAIMS_BY_USERNAME[request.user.username]
            return {name: value for name, value in claims.items() if name != "userinfo_only"}

        def get_userinfo_claims(self, request):
            extra = CLAIMS_BY_USERNAME[request.user.username].get("userinfo_only", {})
            return super().get_userinfo_claims(request) | extra

    return ClaimValidator()


@contextmanager
def run_oidc_provider(directory, redirect_uri):
    """Yield the `oidc` settings of a registered client. Django allows one call per process."""
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["127.0.0.1"],
        LOGGING_CONFIG=None,
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
        MIGRATION_MODULES=dict.fromkeys(("auth", "contenttypes", "oauth2_provider")),
        MIDDLEWARE=[f"{__name__}.authenticate_by_header"],
        DATABASES={
            "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": directory / "op.db"}
        },
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "PKCE_REQUIRED": True,
            "OIDC_RSA_PRIVATE_KEY": RSAKey.generate_key(2048).as_pem(private=True).decode(),
            "OAUTH2_VALIDATOR_CLASS": f"{__name__}.create_validator",
            "SCOPES": dict.fromkeys(("openid", "profile", "email"), ""),
        },
    )
    django.setup()
    from oauth2_provider.models import Application

    urlpatterns.append(path("o/", include("oauth2_provider.urls")))
    call_command("migrate", run_syncdb=True, verbosity=0)
    credentials = {"client_id": "wakeful", "client_secret": "client-secret"}
    Application.objects.create(
        client_type="confidential",
        authorization_grant_type="authorization-code",
        algorithm="RS256",
        redirect_uris=redirect_uri,
        skip_authorization=True,
        hash_client_secret=False,
        **credentials,
    )
    with make_server("127.0.0.1", 0, get_wsgi_application()) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield {"issuer": f"http://127.0.0.1:{server.server_port}/o", **credentials}
        finally:
            server.shutdown()
