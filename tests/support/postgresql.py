"""A temporary PostgreSQL server, on a Unix socket."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest


class Postgresql:
    def __init__(self, pg_ctl, directory):
        self._pg_ctl, self._directory, self._numbers = pg_ctl, directory, itertools.count()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(directory, self._user)
        self._run_pg_ctl("init", "-o", "-U wakeful -A trust -E UTF8 --no-locale --no-sync")

    def start(self):
        options = f"-k {self._directory} -h '' -c fsync=off -c max_connections=200"
        self._run_pg_ctl("start", "-l", f"{self._directory}/log", "-o", options)

    @property
    def data_directory(self):
        return Path(self._directory, "data")

    def crash(self):
        self._run_pg_ctl("stop", "-m", "immediate")

    def create_database(self):
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self._build_url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} STRATEGY file_copy")
        return self._build_url(name)

    def _build_url(self, name):
        return f"postgresql://wakeful@/{name}?host={self._directory}"

    def _run_pg_ctl(self, *arguments):
        command = [self._pg_ctl, "--silent", "-D", f"{self._directory}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._directory, check=True)


@contextmanager
def run_postgresql():
    directories = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if not (pg_ctl := shutil.which("pg_ctl", path=os.pathsep.join(directories))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed.")
    with tempfile.TemporaryDirectory() as directory:
        server = Postgresql(pg_ctl, directory)
        server.start()
        try:
            yield server
        finally:
            server.crash()
