import itertools
import sys

import pytest
from hypothesis import settings

from support.helpline import START, Helpline
from support.loopback import Crm
from support.postgresql import run_postgresql
from wakeful.analysis.analyzer import Analyzer
from wakeful.analysis.batch import analyze_conversations
from wakeful.cli.main import main
from wakeful.settings.root import Settings
from wakeful_models.core.records import Conversation

SESSION_FIXTURE_DIRECTORIES = (
    "tests/connectors/",
    "tests/middleware/report/",
    "tests/models/helpfulness/",
    "tests/models/outcome/",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Group tests for `--dist loadgroup`, so that no expensive fixture is built on two workers."""
    for item in items:
        path = item.path.relative_to(config.rootpath).as_posix()
        group = next(filter(path.startswith, SESSION_FIXTURE_DIRECTORIES), path)
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_generate_tests(metafunc):
    """Run tests marked `all_databases` on SQLite and PostgreSQL, and the others on SQLite."""
    is_marked = metafunc.definition.get_closest_marker("all_databases")
    if is_marked and "database_backend" in metafunc.fixturenames:
        metafunc.parametrize("database_backend", ["sqlite", "postgresql"])


@pytest.fixture
def database_backend():
    return "sqlite"


@pytest.fixture(scope="session")
def postgresql():
    with run_postgresql() as server, pytest.MonkeyPatch.context() as patch:
        # A test worker can pause for seconds under load, and its jobs are not retried.
        patch.setattr("wakeful.store.database.WRITE_IDLE_TIMEOUT_SECONDS", 60)
        yield server


@pytest.fixture
def create_database(database_backend, tmp_path, request):
    """Return a function that creates an empty database and returns its URL."""
    if database_backend == "postgresql":
        return request.getfixturevalue("postgresql").create_database
    numbers = itertools.count()
    return lambda: f"sqlite:///{tmp_path}/{next(numbers)}.db"


@pytest.fixture(scope="session")
def analyzer():
    return Analyzer(Settings())


@pytest.fixture(scope="session")
def analyze_turns(analyzer):
    """Return a function of turns, each a seeker's text or (role, text[, offset_seconds])."""

    def analyze(*turns):
        rows = [("seeker", turn) if isinstance(turn, str) else turn for turn in turns]
        fields = [{"role": r, "text": t, "at": START + s[0] if s else None} for r, t, *s in rows]
        [analyzed] = analyze_conversations(analyzer, [Conversation(id="c1", turns=fields)])
        return analyzed.result

    return analyze


@pytest.fixture
def crm():
    with Crm() as server:
        yield server


@pytest.fixture
def open_helpline(create_database, analyzer, crm):
    helplines = []

    def create_helpline(database_url=None, **settings):
        settings.setdefault("idle_seconds", 60)
        helplines.append(Helpline(database_url or create_database(), analyzer, crm, **settings))
        return helplines[-1]

    yield create_helpline
    for helpline in helplines:
        helpline.service.stop()


@pytest.fixture
def helpline(open_helpline):
    return open_helpline()


@pytest.fixture
def run_cli(monkeypatch, capsys, tmp_path, analyzer):
    """Return a function that runs a command in this process, sharing the encoder and packs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "wakeful_models.pipeline.turn_pipeline.Encoder", lambda _: analyzer.turn_pipeline.encoder
    )
    monkeypatch.setattr(
        "wakeful_models.pipeline.turn_pipeline.PhraseMatcher",
        lambda _: analyzer.turn_pipeline.matcher,
    )

    def run_command(*arguments, expect_failure=False):
        monkeypatch.setattr(sys, "argv", ["wakeful", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit_info:
            main()
        assert bool(exit_info.value.code) == expect_failure, exit_info.value.code
        output = capsys.readouterr().out
        return str(exit_info.value.code) if expect_failure else output

    return run_command
