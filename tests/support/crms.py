"""Stubs of Salesforce, CiviCRM and chat rooms."""

import json
import re

from support.stub_server import StubServer, load_example_destination

_TAGS = ["Suicide", "Self-harm", "Anxiety", "Low mood", "Abuse"]


class Salesforce(StubServer):
    def __init__(self):
        super().__init__()
        self.records, self.sign_in_count, self.token, self.secret = {}, 0, None, "sf-secret"
        plain = ("Case_Reference", "Ending", "Closed_At", "Console_Link", "Model_Version", "Source")
        # A list holds a restricted picklist's values.
        self.fields = {
            "Risk_Level__c": ["No signal", "Not assessed", "Elevated", "Imminent"],
            "Suggested_Tags__c": list(_TAGS),
            "Confirmed_Tags__c": list(_TAGS),
            **{f"{name}__c": None for name in plain},
        }

    def build_settings(self, **changes):
        defaults = {"url": self.url, "client_id": "sf-id", "client_secret": "sf-secret"}
        return load_example_destination("salesforce.yml", "salesforce", **{**defaults, **changes})

    def build_response(self, call):
        if call.path == "/services/oauth2/token":
            return self._sign_in(call.form())
        # Data is served only under the token's instance_url.
        base = r"/instance/services/data/v\d+\.0/sobjects/Helpline_Session__c/"
        rest = re.fullmatch(f"{base}(.+)", call.path)[1]
        if call.headers["authorization"] != f"Bearer {self.token}":
            return 401, [{"errorCode": "INVALID_SESSION_ID", "message": "Session expired"}]
        if (call.method, rest) == ("GET", "describe"):
            return 200, self._describe_object()
        assert call.method == "PATCH"
        return self._upsert(re.fullmatch(r"Session_Id__c/([\w-]+)", rest)[1], call.json())

    def _sign_in(self, form):
        assert form.pop("grant_type") == "client_credentials"
        if form != {"client_id": "sf-id", "client_secret": self.secret}:
            return 400, {"error": "invalid_client"}
        self.sign_in_count += 1
        self.token = f"token-{self.sign_in_count}"
        return 200, {"access_token": self.token, "instance_url": f"{self.url}/instance"}

    def _upsert(self, key, values):
        assert not values.keys() & {"Id", "Session_Id__c"}
        for name, value in values.items():
            assert not isinstance(value, list | dict)
            if name not in self.fields:
                return 400, [{"errorCode": "INVALID_FIELD", "message": f"No column {name}"}]
            if value and self.fields[name] and not {*value.split(";")} <= {*self.fields[name]}:
                code = "INVALID_OR_NULL_FOR_RESTRICTED_PICKLIST"
                return 400, [{"errorCode": code, "message": f"bad: {value}", "fields": [name]}]
        created = key not in self.records
        self.records.setdefault(key, {}).update(values)
        return 201 if created else 200, {"id": "a01", "success": True, "created": created}

    def _describe_object(self):
        fields = [
            {
                "name": name,
                "updateable": True,
                "restrictedPicklist": choices is not None,
                "picklistValues": [{"value": value} for value in choices or ()],
            }
            for name, choices in self.fields.items()
        ]
        return {"fields": [*fields, {"name": "Session_Id__c", "externalId": True, "unique": True}]}


class CiviCrm(StubServer):
    def __init__(self):
        super().__init__()
        self.activities, self.may_view = [], True
        custom = ("session_id", "risk_level", "suggested_tags", "confirmed_tags", "ending")
        self.fields = {
            *("id", "activity_type_id", "source_contact_id", "subject", "details"),
            *("activity_date_time", *(f"Helpline.{name}" for name in custom)),
        }

    def build_settings(self, **changes):
        defaults = {"url": self.url, "api_key": "civi-key", "site_key": "site-key"}
        return load_example_destination("civicrm.yml", "civicrm", **{**defaults, **changes})

    def build_response(self, call):
        assert (call.method, call.headers["x-requested-with"]) == ("POST", "XMLHttpRequest")
        keys = (call.headers["x-civi-auth"], call.headers["x-civi-key"])
        if keys != ("Bearer civi-key", "site-key"):
            return 401, "Invalid credential"
        action = re.fullmatch(r"/civicrm/ajax/api4/Activity/(\w+)", call.path)[1]
        params = json.loads(call.form()["params"])
        if action == "getFields":
            values = [{"name": name} for name in self.fields]
        elif action == "get":
            [(field, operator, value)] = params["where"]
            assert operator == "="
            if field not in self.fields:
                return 500, {"error_code": 0, "error_message": f"Invalid field '{field}'"}
            values = [{"id": row["id"]} for row in self._find_matching({field: value})]
        else:
            assert action == "save"
            values = [self._save(record, params["match"]) for record in params["records"]]
        return 200, {"values": values, "count": len(values)}

    def _find_matching(self, criteria):
        return [row for row in self.activities if self.may_view and criteria.items() <= row.items()]

    def _save(self, record, match):
        assert not any(":" in name for name in match)
        record = {name: v for name, v in record.items() if name.split(":")[0] in self.fields}
        if "id" in record:
            matches = [row for row in self.activities if row["id"] == record["id"]]
        else:
            usable = match and set(match) <= record.keys()
            matches = self._find_matching({name: record[name] for name in match}) if usable else []
        if len(matches) != 1:
            assert {"activity_type_id:name", "source_contact_id"} <= record.keys()
            matches = [{"id": len(self.activities) + 1}]
            self.activities += matches
        matches[0].update(record)
        return matches[0]


class ChatWebhooks(StubServer):
    def __init__(self):
        super().__init__()
        self.slack, self.teams = [], []

    def build_settings(self, kind, **changes):
        return {"kind": kind, "url": f"{self.url}/{kind}/room-secret", **changes}

    def build_response(self, call):
        message = call.json()
        if call.path == "/slack/room-secret":
            self.slack.append(message["text"])
            return 200, "ok"
        if call.path != "/teams/room-secret":
            return 404, "no_service"
        [attachment] = message["attachments"]
        assert message["type"] == "message"
        assert attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
        assert attachment["content"]["type"] == "AdaptiveCard"
        self.teams.append(attachment["content"])
        return 202, ""
