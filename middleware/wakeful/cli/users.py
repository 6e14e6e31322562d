"""`wakeful users`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wakeful.cli.options import Config
from wakeful.cli.store import begin_audited_write, open_store
from wakeful.schemas.roles import StaffRole

if TYPE_CHECKING:
    from wakeful.access.accounts import Accounts

app = typer.Typer(help="Accounts for the console.", no_args_is_help=True)

Role = Annotated[StaffRole, typer.Option(case_sensitive=False)]


@app.command("add")
def add_user(name: str, role: Role = StaffRole.COUNSELOR, config: Config = None) -> None:
    """Add an account, and print its one-time sign-in link."""
    with _open_accounts(config, must_exist=False) as accounts:
        token = accounts.add_user(name, role)
    _print_link(config, token)


@app.command("reset")
def reset_user(name: str, config: Config = None) -> None:
    """Clear a forgotten password or enable the account again, and print a new link."""
    with _open_accounts(config) as accounts:
        token = accounts.reset_user(name)
    _print_link(config, token)


@app.command("disable")
def disable_user(name: str, config: Config = None) -> None:
    """Disable an account and revoke its sign-ins."""
    with _open_accounts(config) as accounts:
        accounts.disable_user(name)


@app.command("enable")
def enable_user(name: str, config: Config = None) -> None:
    """Enable a disabled account, with its credentials unchanged."""
    with _open_accounts(config) as accounts:
        accounts.enable_user(name)


@app.command("reset-totp")
def reset_totp(name: str, config: Config = None) -> None:
    """Remove the authenticator of a lost phone, and sign the user out."""
    with _open_accounts(config) as accounts:
        accounts.reset_authenticator(name)


@app.command("require-totp")
def require_totp(
    is_optional: Annotated[bool, typer.Option("--off", help="Make codes optional again.")] = False,
    config: Config = None,
) -> None:
    """Require an authenticator code from each local account, from its next sign-in."""
    from wakeful.access.totp import set_totp_required

    with _open_accounts(config, must_exist=False) as accounts:
        set_totp_required(accounts.connection, not is_optional, accounts.actor, accounts.now)


@app.command("set-role")
def set_role(name: str, role: Role, config: Config = None) -> None:
    """Change a role, and sign the user out."""
    with _open_accounts(config) as accounts:
        accounts.set_role(name, role)


@app.command("list")
def print_users(config: Config = None) -> None:
    """List the accounts."""
    from wakeful.settings.root import load_settings
    from wakeful.store.accounts import list_users
    from wakeful.store.authenticators import list_enrolled_user_keys

    with open_store(load_settings(config)).read() as connection:
        enrolled_keys = list_enrolled_user_keys(connection)
        for user in list_users(connection):
            flags = {
                "provider": user.oidc_subject,
                "authenticator": user.key in enrolled_keys,
                "disabled": user.disabled,
            }
            print(user.name, user.role, *(flag for flag in flags if flags[flag]), sep="  ")


@contextmanager
def _open_accounts(config: Path | None, must_exist: bool = True) -> Iterator[Accounts]:
    from wakeful.access.accounts import Accounts
    from wakeful.settings.root import load_settings

    with begin_audited_write(load_settings(config), must_exist) as change:
        yield Accounts(*change)


def _print_link(config: Path | None, token: str) -> None:
    from wakeful.access.accounts import INVITATION_HOURS, build_invitation_url
    from wakeful.settings.root import load_settings

    print(f"This link signs in once, within {INVITATION_HOURS} hours:")
    print(build_invitation_url(load_settings(config).base_url, token))
