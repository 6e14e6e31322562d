"""Maps each destination `kind` to its implementation."""

from collections.abc import Callable
from typing import Any

from wakeful.integrations.chat_webhooks.destination import ChatWebhookDestination
from wakeful.integrations.chatwoot.destination import ChatwootDestination
from wakeful.integrations.civicrm.destination import CiviCrmDestination
from wakeful.integrations.destination import Destination
from wakeful.integrations.salesforce.destination import SalesforceDestination
from wakeful.integrations.webhook.destination import WebhookDestination
from wakeful.settings.crm import DestinationSettings
from wakeful.settings.field_mapping import FieldMappingSettings

_DESTINATION_FACTORIES: dict[str, Callable[[Any], Destination[Any]]] = {
    "webhook": WebhookDestination,
    "salesforce": SalesforceDestination,
    "civicrm": CiviCrmDestination,
    "chatwoot": ChatwootDestination,
    "slack": ChatWebhookDestination,
    "teams": ChatWebhookDestination,
}


def open_destination(settings: DestinationSettings) -> Destination[FieldMappingSettings]:
    return _DESTINATION_FACTORIES[settings.kind](settings)
