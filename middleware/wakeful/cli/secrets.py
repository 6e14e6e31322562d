"""`wakeful secrets`."""

from secrets import token_urlsafe


def print_secrets() -> None:
    """Print a new API token and CRM secret, as lines for an environment file."""
    from wakeful.settings.secrets import generate_webhook_secret

    print(f"WAKEFUL_API_TOKEN={token_urlsafe(32)}")
    print(f"WAKEFUL_CRM_SECRET={generate_webhook_secret()}")
