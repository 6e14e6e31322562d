"""Schemathesis against the served OpenAPI document. `make fuzz` runs it for longer."""

import os
import subprocess
import sys
from pathlib import Path

import httpx

from support.helpline import RISK
from support.loopback import TOKEN
from support.processes import create_api_client
from wakeful.api.app import create_app
from wakeful.api.server import serve_in_background
from wakeful.service import Service
from wakeful.settings.root import Settings

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,ignored_auth"
)


def test_every_response_conforms_to_the_openapi_document(postgresql, analyzer, tmp_path):
    """On PostgreSQL, which is the stricter about lengths, ranges and NUL."""
    service = Service(Settings(database_url=postgresql.create_database()), analyzer)
    options = {
        "--header": f"Authorization: Bearer {TOKEN}",
        "--checks": CHECKS,
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "5"),
        "--phases": "coverage,fuzzing",
        "--seed": "0",
    }
    with serve_in_background(create_app(service, TOKEN)) as url:
        turn = {"conversation_id": "c1", "id": "m1", "role": "seeker", "text": RISK}
        with create_api_client(httpx.URL(url).port) as client:
            session_id = client.post("/v1/turns", json=turn).json()["session_id"]
        # With a nonexistent ID, a route would answer 404 before it used the body.
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\nsession_id = "{session_id}"')
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{url}/openapi.json"]
        command += [f"{name}={value}" for name, value in options.items()]
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    print(process.stdout, process.stderr)
    assert process.returncode == 0
