"""Times each console page on a small store and a large one.

python benchmarks/console_pages.py [--all]
"""

import json
import statistics
import sys
import tempfile
import time
import uuid

from fastapi.testclient import TestClient
from sqlalchemy import insert, select

from figures import Figure, report_figures
from wakeful.access.accounts import Accounts
from wakeful.analysis.analyzer import Analyzer
from wakeful.api.app import create_app
from wakeful.demo.playback import SAMPLES
from wakeful.schemas.roles import StaffRole
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful.store.tables.access import audit
from wakeful.store.tables.sessions import sessions, turns
from wakeful.store.tables.staff import alerts, reviews

SIZES = ((50, 1_000), (500, 100_000))
ROUNDS = 25
PAGES = {
    "supervisor": (
        "",
        "queue",
        "alerts",
        "hand-over",
        "live/alerts?seen=",
        "sessions/{}",
        "sessions/{}/tags",
        "panel/{}",
        "review",
        "agreement",
        "operations",
        "audit",
    ),
    "admin": ("admin",),
}


class Store:
    """One real session, copied. Of the closed copies, one in ten each is pinned, waits for review
    or was reviewed blind. Fifty open sessions, and one in five of the rest, have an alert.
    The supervisor owns five chats and ten follow-ups, and an absent colleague half of the rest."""

    def __init__(
        self, analyzer: Analyzer, directory: str, open_count: int, closed_count: int
    ) -> None:
        settings = Settings(database_url=f"sqlite:///{directory}/{closed_count}.db")
        self.service = service = Service(settings, analyzer)
        app = create_app(service, "token")
        api = TestClient(app, headers={"Authorization": "Bearer token"})
        sample = json.loads(SAMPLES.read_bytes().splitlines()[0])
        for number, turn in enumerate(sample["turns"]):
            posted = api.post("/v1/turns", json={"conversation_id": "c", "id": number, **turn})
        self.session_id = posted.json()["session_id"]
        for job in service.analysis.find_due_jobs([], 1):
            job.run()
        self._copy(open_count, closed_count)
        self.clients = {role: TestClient(app) for role in PAGES}
        for role, client in self.clients.items():
            with service.database.write() as connection:
                link = Accounts(connection, "benchmark", time.time()).add_user(
                    role, StaffRole(role)
                )
            client.post(f"/console/welcome/{link}").raise_for_status()

    def _copy(self, open_count: int, closed_count: int) -> None:
        with self.service.database.write() as connection:
            session, turn = (
                connection.execute(select(t)).first()._asdict() for t in (sessions, turns)
            )
            del turn["id"]
            for first in range(-open_count, closed_count, 1_000):
                rows = {table: [] for table in (sessions, turns, alerts, reviews, audit)}
                for number in range(first, min(first + 1_000, closed_count)):
                    key, at = str(uuid.uuid4()), session["opened_at"] - abs(number)
                    values = {**session, "id": key, "conversation_id": key, "owed_since": at}
                    values["urgency"] = number % 4
                    owner = (
                        "supervisor"
                        if -5 <= number < 100
                        else "other"
                        if number % 20 < 10
                        else None
                    )
                    values["owner"] = owner
                    if number >= 0:
                        values |= {"closed_at": at, "urgency": None, "deadline_at": None}
                        values["pin_rank"] = 2 if number % 10 == 0 else None
                        values["to_review_at"] = at if number % 10 == 1 else None
                    if number >= 0 and number % 10 == 0:
                        values |= {"follow_up_owner": owner, "follow_up_due_at": at + 86_400}
                    if number >= 0 and number % 10 == 2:
                        values |= {"blind_at": at, "confirmation": "{}"}
                        tags = dict.fromkeys(("suggested", "tags", "primary_tags"), ("suicide",))
                        review = {"session_id": key, "reviewer": "other", "at": at, "blind": True}
                        rows[reviews].append(review | tags)
                    if number % 5 == 0 or -50 <= number < 0:
                        alert = {"session_id": key, "reason": "elevated", "raised_at": at}
                        rows[alerts].append({**alert, "gravity": 2 if number < 0 else None})
                    rows[sessions].append(values)
                    rows[turns].append({**turn, "session_id": key, "conversation_id": key})
                    rows[audit].append(
                        {"at": at, "actor": "other", "action": "read", "subject": key}
                    )
                for table, values in rows.items():
                    if values:
                        connection.execute(insert(table), values)

    def time_page(self, role: str, page: str) -> float:
        started = time.perf_counter()
        self.clients[role].get(f"/console/{page.format(self.session_id)}").raise_for_status()
        return time.perf_counter() - started


def main() -> None:
    analyzer, figures = Analyzer(Settings()), []
    measure = "The worst console page, on a store 100 times the size"
    with tempfile.TemporaryDirectory() as directory:
        stores = [Store(analyzer, directory, *size) for size in SIZES]
        for role, pages in PAGES.items():
            for page in pages:
                times = [[store.time_page(role, page) for store in stores] for _ in range(ROUNDS)]
                small, large = (
                    1_000 * statistics.median(values) for values in zip(*times, strict=True)
                )
                details = f"{large:.1f} and {small:.1f} ms, for `/{page.partition('?')[0]}`"
                figures.append(Figure(measure, large / small, details, maximum=2))
    report_figures(
        *(figures if "--all" in sys.argv else [max(figures, key=lambda figure: figure.value)])
    )


if __name__ == "__main__":
    main()
