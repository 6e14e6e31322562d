# Wakeful's channels. Each has a page in docs/channels. Rasa expands a variable only if unquoted.
# Leave out Rasa's own `rest` and `socketio`: their callers can write into any conversation.

wakeful_rasa.channels.web.WebChannel:
  # The sites that may show the widget, such as [https://helpline.example].
  sites: []

# Counselors answer in the console. For a desk of your own, add `url`, `token` and `secret`.
wakeful_rasa.channels.desk.DeskChannel:
  imminent_intent: imminent_risk
  # Sent when a seeker waits for a human and the bot cannot answer. Write your own.
  fallback_text: >-
    This is an automatic reply. We have your message, and have asked a counselor to join you.
    If you are in danger now, please call your emergency number.
  # Sent when a counselor closes the chat. Write your own.
  closing_text: The counselor has ended this chat. You can write to us again at any time.

# wakeful_rasa.channels.twilio.TwilioChannel:
#   account_sid: ${TWILIO_ACCOUNT_SID}
#   auth_token: ${TWILIO_AUTH_TOKEN}
#   webhook_url: https://helpline.example/webhooks/wakeful_twilio/webhook

# wakeful_rasa.channels.whatsapp.WhatsAppChannel:
#   app_secret: ${WHATSAPP_APP_SECRET}
#   verify_token: ${WHATSAPP_VERIFY_TOKEN}
#   access_token: ${WHATSAPP_ACCESS_TOKEN}
