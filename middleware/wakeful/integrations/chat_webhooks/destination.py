"""A Slack or Teams notification, with a link to the console and no message text."""

from html import escape

from wakeful.integrations.destination import Destination, OutgoingEvent
from wakeful.integrations.notification_text import Notification, build_notification
from wakeful.schemas.events import Json
from wakeful.settings.crm import ChatWebhookSettings

_LINK_TEXT = "Open in Wakeful"


class ChatWebhookDestination(Destination[ChatWebhookSettings]):
    # Incoming webhooks allow about one message a second.
    thread_count = 1

    def send_event(self, outgoing: OutgoingEvent) -> None:
        self.post_notification(build_notification(outgoing.event, self.settings))

    def post_notification(self, notification: Notification) -> None:
        is_slack = self.settings.kind == "slack"
        message = (_format_slack_message if is_slack else _format_teams_message)(notification)
        self._http.send_request("POST", self.settings.url.get_secret_value(), json=message)


def _format_slack_message(notification: Notification) -> Json:
    # Links and mentions both need a `<`.
    headline, url, *lines = (
        escape(text, quote=False)
        for text in (notification.headline, notification.url, *notification.lines)
    )
    text = "\n".join([f"*{headline}*", *lines, f"<{url}|{_LINK_TEXT}>"])
    return {"text": text, "unfurl_links": False}


def _format_teams_message(notification: Notification) -> Json:
    # A TextBlock is read as Markdown, and a TextRun is not.
    lines = [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]}
        for line in notification.lines
    ]
    headline = {
        "type": "TextBlock",
        "text": notification.headline,
        "weight": "Bolder",
        "wrap": True,
    }
    card = {
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [headline, *lines],
        "actions": [{"type": "Action.OpenUrl", "title": _LINK_TEXT, "url": notification.url}],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}
