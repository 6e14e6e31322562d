import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from wakeful.store.database import Database
from wakeful.store.tables import metadata
from wakeful_models.core.errors import WakefulError

pytestmark = pytest.mark.all_databases


def test_migrations_build_the_tables_that_the_code_expects(create_database):
    with Database(create_database()).read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_database_files_are_private(tmp_path):
    with Database(f"sqlite:///{tmp_path}/w.db").read():
        assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}


def test_newer_database_is_refused(create_database):
    with Database(url := create_database()).write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(WakefulError, match="newer Wakeful"):
        Database(url)


def test_snapshot_does_not_see_later_writes(helpline):
    count = "SELECT count(*) FROM turns"
    with helpline.service.database.snapshot() as connection:
        assert connection.exec_driver_sql(count).scalar() == 0
        helpline.post_turn("hello")
        assert connection.exec_driver_sql(count).scalar() == 0


@pytest.mark.parametrize("url", ["wakeful.db", "sqlite://", "mysql://u:hunter2@127.0.0.1/x"])
def test_invalid_url_is_refused_without_repeating_it(url):
    with pytest.raises(WakefulError, match="database_url") as error_info:
        Database(url)
    assert "hunter2" not in str(error_info.value)
