"""The real service on a real database, with a manual clock."""

import itertools
from datetime import UTC, datetime

from fastapi.testclient import TestClient
from sqlalchemy import select

from support.loopback import SECRET, TOKEN
from wakeful.api.app import create_app
from wakeful.service import Service
from wakeful.settings.root import Settings
from wakeful.store.tables.sessions import turns

RISK = "I am going to kill myself tonight, I have the pills right here"
THOUGHTS = "I keep thinking about killing myself"
CALM = "my exams start next week and I am stressed"
QUESTION = "Are you having thoughts of suicide?"
START = 1_800_000_000.0


class Helpline:
    """Starts no threads: `run_pending_jobs` runs the dispatcher jobs synchronously."""

    def __init__(self, database_url, analyzer, crm, **settings):
        self.now, self.crm, self.analyzer = START, crm, analyzer
        crm_settings = {"url": crm.url, "secret": SECRET, **settings.pop("crm_settings", {})}
        self.settings = Settings(database_url=database_url, crm=crm_settings, **settings)
        self._ids = itertools.count()
        self.service = None
        self.restart()

    def restart(self):
        if self.service:
            self.service.stop()
        self.service = Service(self.settings, self.analyzer, lambda: self.now)
        app = create_app(self.service, TOKEN)
        self.client = TestClient(app, headers={"Authorization": f"Bearer {TOKEN}"})
        self.service.scheduler.sweep()

    def post_turn(self, text, role="seeker", conversation="c1", second=None, **fields):
        body = {"conversation_id": conversation, "id": f"m{next(self._ids)}", "role": role}
        if second is not None:
            body["at"] = datetime.fromtimestamp(START + second, UTC).isoformat()
        response = self.client.post("/v1/turns", json={**body, "text": text, **fields})
        assert response.status_code == 200, response.text
        return response.json()

    def run_pending_jobs(self):
        for worker in (self.service.analysis, self.service.delivery):
            while jobs := worker.find_due_jobs([], 1):
                jobs[0].run()

    def advance_clock(self, seconds):
        """Advance the clock by `seconds`, sweeping as a running service would."""
        end = self.now + seconds
        while self.now < end:
            self.now = min(end, self.now + 3 * self.settings.sweep_seconds)
            self.service.scheduler.sweep()
        self.run_pending_jobs()

    def advance_past_idle_timeout(self):
        self.advance_clock(self.settings.idle_seconds + 1)

    def get_result(self, conversation="c1"):
        self.run_pending_jobs()
        return self.client.get(f"/v1/conversations/{conversation}").json()

    def run_sql(self, statement):
        with self.service.database.engine.begin() as connection:
            connection.exec_driver_sql(statement)

    def list_turns(self):
        with self.service.database.read() as connection:
            return connection.execute(select(turns)).all()
