"""Signed-in staff, without a browser."""

import re

from fastapi.testclient import TestClient

from wakeful.access.accounts import Accounts
from wakeful.schemas.roles import StaffRole


def create_invitation_path(service, name, role):
    with service.database.write() as connection:
        token = Accounts(connection, "test", service.clock()).add_user(name, StaffRole(role))
    return f"/console/welcome/{token}"


class StaffClient:
    def __init__(self, helpline, role="counselor", name=None):
        self.name = name or role
        self.client = TestClient(helpline.client.app)
        page = self.client.post(create_invitation_path(helpline.service, self.name, role)).text
        self.csrf = re.search(r'name="csrf" value="(\w+)"', page)[1]

    def get(self, path):
        return self.client.get(f"/console/{path}")

    def get_page(self, path=""):
        response = self.get(path)
        assert response.status_code == 200, response.text
        return response.text

    def get_alerts_html(self):
        return self.get_page("live/alerts?seen=")

    def post(self, path, **fields):
        return self.client.post(f"/console/{path}", data={"csrf": self.csrf, **fields})

    def submit_form(self, path, **fields):
        response = self.post(path, **fields)
        assert response.is_success, response.text
        return response.text


def list_api_alerts(helpline):
    helpline.run_pending_jobs()
    return helpline.client.get("/v1/alerts").json()


def post_staff_action(helpline, session_id, action, **body):
    """Post `action` through the API, as an external desk would."""
    response = helpline.client.post(f"/v1/sessions/{session_id}/{action}?by=night+lead", json=body)
    assert response.status_code == 204, response.text
    helpline.run_pending_jobs()
