import pytest


@pytest.fixture
def send_to(open_helpline):
    """A helpline with these destinations, and no crm.url."""

    def open_configured(public_url=None, **destinations):
        crm_settings = {"url": None, "destinations": destinations}
        return open_helpline(crm_settings=crm_settings, public_url=public_url)

    return open_configured
