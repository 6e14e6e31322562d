"""The `wakeful` command."""

import sys
from collections.abc import Callable

import typer

from wakeful.cli import (
    analyze,
    backups,
    check,
    dead_letters,
    demo,
    early_warning,
    explain,
    helpfulness,
    phrases,
    prepare,
    privacy,
    rebuild,
    report,
    schema,
    secrets,
    serve,
    tokens,
    users,
)
from wakeful.cli.tasks import evaluate_app, train_app
from wakeful.runtime.log_config import configure_logging
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.extras import describe_missing_extra

app = typer.Typer(
    help="Risk alerts, issue tags and departure detection for text-based crisis helplines.",
    no_args_is_help=True,
    add_completion=False,
    # Typer's tracebacks can show local variables, which may hold a seeker's text.
    pretty_exceptions_enable=False,
)
_COMMANDS: dict[str, Callable[..., None]] = {
    "demo": demo.play_demo,
    "serve": serve.run_server,
    "analyze": analyze.analyze_transcripts,
    "explain": explain.explain_tags,
    "rebuild": rebuild.rebuild_starter_bundle,
    "prepare": prepare.prepare_bundle,
    "coach": helpfulness.coach_counselors,
    "report": report.write_report,
    "check": check.check_deployment,
    "schema": schema.print_schema,
    "secrets": secrets.print_secrets,
    "export": privacy.export_sessions,
    "erase": privacy.erase_conversation,
    "word-network": early_warning.export_network,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
app.add_typer(train_app, name="train")
app.add_typer(evaluate_app, name="evaluate")
app.add_typer(backups.app, name="store")
app.add_typer(users.app, name="users")
app.add_typer(tokens.app, name="tokens")
app.add_typer(phrases.app, name="phrases")
app.add_typer(dead_letters.app, name="dead-letters")


def main() -> None:
    configure_logging()
    try:
        app()
    except WakefulError as error:
        sys.exit(str(error))
    except ModuleNotFoundError as error:
        if (instruction := describe_missing_extra(error)) is None:
            raise
        sys.exit(instruction)
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'}: {error.strerror}.")
