"""Times session search, and a returning seeker's page, with 1,000 and with 100,000 sessions.

python benchmarks/history_search.py [--all] [--sessions N]
"""

import argparse
import random
import statistics
import tempfile
import time
import uuid
from datetime import UTC, datetime

from fastapi.testclient import TestClient
from sqlalchemy import insert, select

from figures import Figure, report_figures
from wakeful.access.accounts import Accounts
from wakeful.access.audit import ReadAuditor
from wakeful.analysis.analyzer import Analyzer
from wakeful.api.app import create_app
from wakeful.schemas.roles import StaffRole
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful.store.tables.history import record_entries, session_tags
from wakeful.store.tables.sessions import sessions

SMALL_SESSION_COUNT = 1_000
ROUND_COUNT = 15
SPAN_SECONDS = 90 * 86_400
END = 1_800_000_000.0
LEVEL_WEIGHTS = {"no_signal": 70, "elevated": 22, "imminent": 5, "not_assessed": 3}
CHANNEL_WEIGHTS = {"web": 60, "sms": 25, "whatsapp": 15}
OWNERS = [f"Counselor {number}" for number in range(20)]
MIDDLE = END - SPAN_SECONDS / 2
MIDDLE_DAY = datetime.fromtimestamp(MIDDLE, UTC).date()
# A page holds 40 rows by default. Where the small store has fewer matches, `limit` is lowered,
# so that both stores return the same number of rows.
QUERIES = (
    "",
    "q=person-7",
    "q=case-7",
    "q=unknown",
    "q=person-7&owner=Counselor+3&channel=web",
    f"cursor={MIDDLE}_0",
    f"from=2000-01-01&to={MIDDLE_DAY}",
    "owner=Counselor+3",
    "level=imminent",
    "channel=whatsapp",
    "tag=grief",
    "tag=unused",
    f"tag=grief&cursor={MIDDLE}_0",
    "channel=sms&level=elevated",
    "channel=web&tag=grief",
    "owner=Counselor+3&level=imminent&limit=1",
    "owner=Counselor+3&level=elevated&channel=web&tag=suicide&limit=1",
    "channel=web&tag=unused",
    "channel=web&level=no_signal&owner=Nobody",
)


class Store:
    """One analyzed session, copied with random owners, levels, channels and tags."""

    def __init__(self, analyzer: Analyzer, directory: str, session_count: int) -> None:
        settings = Settings(database_url=f"sqlite:///{directory}/{uuid.uuid4()}.db")
        self.service = service = Service(settings, analyzer, lambda: END)
        self.client = TestClient(
            create_app(service, "token"), headers={"Authorization": "Bearer token"}
        )
        turn = {"conversation_id": "c", "id": 1, "role": "seeker", "text": "I miss my mother"}
        self.client.post("/v1/turns", json=turn).raise_for_status()
        for job in service.analysis.find_due_jobs([], 1):
            job.run()
        self._insert_copies(session_count)
        with service.database.write() as connection:
            token = Accounts(connection, "benchmark", END).add_user("reader", StaffRole.SUPERVISOR)
        self.client.post(f"/console/welcome/{token}").raise_for_status()

    def measure_seconds(self, path: str) -> float:
        # A new auditor has recorded nothing, so every request also writes its audit entries.
        self.service.reads = ReadAuditor(self.service.database, self.service.clock)
        started = time.perf_counter()
        response = self.client.get(path.format(self.returning_id), follow_redirects=False)
        seconds = time.perf_counter() - started
        response.raise_for_status()
        return seconds

    def _insert_copies(self, session_count: int) -> None:
        rng, tags = random.Random(0), self.service.analyzer.bundle.tags.tags
        with self.service.database.write() as connection:
            template = connection.execute(select(sessions)).one()._asdict()
            for first in range(0, session_count, SMALL_SESSION_COUNT):
                rows = {sessions: [], session_tags: [], record_entries: []}
                for index in range(first, first + SMALL_SESSION_COUNT):
                    session_id = str(uuid.UUID(int=rng.getrandbits(128)))
                    at = END - SPAN_SECONDS * (1 - index / session_count)
                    [level] = rng.choices(list(LEVEL_WEIGHTS), LEVEL_WEIGHTS.values())
                    [channel] = rng.choices(list(CHANNEL_WEIGHTS), CHANNEL_WEIGHTS.values())
                    rows[sessions].append(
                        template
                        | {"id": session_id, "external_ref": f"case-{index}"}
                        | {"conversation_id": f"person-{index // 5}", "number": index % 5 + 1}
                        | {"opened_at": at, "closed_at": at, "deadline_at": None, "urgency": None}
                        | {"owner": rng.choice(OWNERS), "risk_level": level, "channel": channel}
                    )
                    rows[session_tags] += [
                        {"session_id": session_id, "tag": tag, "opened_at": at}
                        for tag in rng.sample(tags, 3)
                    ]
                    entry = dict.fromkeys(("request_id", "label", "text", "author"), "benchmark")
                    rows[record_entries].append(
                        entry | {"session_id": session_id, "kind": "safety_plan", "at": at}
                    )
                for table, values in rows.items():
                    connection.execute(insert(table), values)
        self.returning_id = session_id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="Print every request, not the worst.")
    parser.add_argument("--sessions", type=int, default=100_000, help="Size of the large store.")
    options = parser.parse_args()
    paths = [
        f"{route}?{query}" for route in ("/console/history", "/v1/sessions") for query in QUERIES
    ]
    measure = f"The worst search, with {options.sessions:,} sessions against 1,000"
    analyzer, figures = Analyzer(Settings()), []
    with tempfile.TemporaryDirectory() as directory:
        stores = [
            Store(analyzer, directory, size) for size in (SMALL_SESSION_COUNT, options.sessions)
        ]
        for path in (*paths, "/console/sessions/{}"):
            rounds = [[store.measure_seconds(path) for store in stores] for _ in range(ROUND_COUNT)]
            small, large = (1_000 * statistics.median(times) for times in zip(*rounds, strict=True))
            details = f"{large:.1f} and {small:.1f} ms, for `{path}`"
            figures.append(Figure(measure, large / small, details, maximum=2))
    report_figures(*(figures if options.all else [max(figures, key=lambda figure: figure.value)]))


if __name__ == "__main__":
    main()
