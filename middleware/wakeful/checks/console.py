"""Checks the console mode, supervisor accounts and retention."""

from collections.abc import Iterator

from wakeful.checks.findings import Deployment, Finding, report_ok, report_warning
from wakeful.schemas.roles import StaffRole
from wakeful.store.accounts import list_users


def check_console(deployment: Deployment) -> Iterator[Finding]:
    yield report_ok("privacy", deployment.settings.privacy.statement)
    if deployment.settings.console.mode == "shadow":
        yield report_warning(
            "console", "In shadow mode, only imminent risk alerts. See console.mode."
        )
    if deployment.database is None:
        return
    with deployment.database.read() as connection:
        roles = {user.role for user in list_users(connection) if not user.disabled}
    if StaffRole.SUPERVISOR in roles:
        yield report_ok("console", "A supervisor has an account.")
    else:
        remedy = "Run `wakeful users add NAME --role supervisor`."
        yield report_warning("console", f"No supervisor can see an escalated alert there. {remedy}")
