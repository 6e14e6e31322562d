"""`wakeful tokens`."""

from typing import Annotated

import typer

from wakeful.cli.options import Config
from wakeful.cli.store import begin_audited_write, open_store
from wakeful.schemas.roles import Scope

app = typer.Typer(help="API tokens that can be limited and revoked.", no_args_is_help=True)


@app.command("add")
def add_token(
    name: str,
    scope: Annotated[
        Scope,
        typer.Option(case_sensitive=False, help="`turns` and `metrics` each allow one route."),
    ] = Scope.TURNS,
    config: Config = None,
) -> None:
    """Print a new token. It is not shown again."""
    from wakeful.access.tokens import Tokens
    from wakeful.settings.root import load_settings

    with begin_audited_write(load_settings(config), must_exist=False) as change:
        secret = Tokens(*change).add_token(name, scope)
    print(secret)


@app.command("revoke")
def revoke_token(name: str, config: Config = None) -> None:
    """Revoke a token. The running service rejects it within a second."""
    from wakeful.access.tokens import Tokens
    from wakeful.settings.root import load_settings

    with begin_audited_write(load_settings(config)) as change:
        Tokens(*change).revoke_token(name)


@app.command("list")
def print_tokens(config: Config = None) -> None:
    """List their names and scopes."""
    from wakeful.settings.root import load_settings
    from wakeful.store.api_tokens import list_tokens

    with open_store(load_settings(config)).read() as connection:
        for token in list_tokens(connection):
            print(f"{token.name}  {token.scope}")
