from support.crms import ChatWebhooks
from wakeful.delivery.scheduled_alerts import RETRY_SECONDS, send_due_test_alerts

WEEK = 7 * 86_400


def test_teams_gets_a_weekly_test_and_a_failure_shows_in_health(open_helpline):
    with ChatWebhooks() as server:
        destinations = {kind: server.build_settings(kind) for kind in ("teams", "slack")}
        helpline = open_helpline(crm_settings={"destinations": destinations})

        def advance_clock(seconds):
            helpline.now += seconds
            for _replica in range(2):
                send_due_test_alerts(helpline.service.database, helpline.settings, helpline.now)
            return len(server.teams), helpline.client.get("/healthz").json()["test_alerts"]

        assert [*map(advance_clock, (0, WEEK - 1, 1))] == [(0, True), (0, True), (1, True)]
        server.fault = lambda call: (400, {"error": {"code": "WorkflowTriggerIsNotEnabled"}})
        assert advance_clock(WEEK + 3 * RETRY_SECONDS) == (1, False)
        server.clear_fault()
        assert advance_clock(RETRY_SECONDS) == (2, True)
    assert "TEST, no action needed" in str(server.teams[0])
    assert "due on 2027-01-29" in str(server.teams[0])
    assert server.slack == []
