# One CiviCRM activity a session. Copy the section into your settings; see docs/destinations.md.
crm:
  destinations:
    civicrm:
      kind: civicrm
      url: https://crm.example.org
      api_key: ${CIVICRM_API_KEY}
      # Only where the site asks for one.
      site_key: ${CIVICRM_SITE_KEY}
      # A custom text field on activities, written Group.Field.
      session_field: Helpline.session_id
      fields:
        activity_date_time: opened_at
        details: console_url
        Helpline.risk_level: risk.level
        Helpline.suggested_tags: suggested_tags
        Helpline.confirmed_tags: confirmed_tags
        Helpline.ending: departure.ending
      # Written once, so that staff can change them.
      constants:
        activity_type_id:name: Helpline session
        source_contact_id: 1
        subject: Helpline session
