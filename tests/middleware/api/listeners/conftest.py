import pytest

from support.chatwoot import Chatwoot
from support.twilio_conversations import PUBLIC_URL, Conversations


@pytest.fixture
def chatwoot():
    with Chatwoot() as server:
        yield server


@pytest.fixture
def twilio(open_helpline):
    with Conversations() as server:
        listeners = server.build_listener_settings(signing_key="shared-key", bots=["+15550100002"])
        server.helpline = open_helpline(listeners=listeners, public_url=PUBLIC_URL)
        yield server


@pytest.fixture
def listen(open_helpline, chatwoot):
    def open_configured(**changes):
        chatwoot.helpline = open_helpline(listeners=chatwoot.build_listener_settings(**changes))
        return chatwoot.helpline

    return open_configured
