# One Salesforce record a session. Copy the section into your settings; see docs/destinations.md.
crm:
  destinations:
    salesforce:
      kind: salesforce
      # Your My Domain address, not login.salesforce.com.
      url: https://example.my.salesforce.com
      client_id: ${SALESFORCE_CLIENT_ID}
      client_secret: ${SALESFORCE_CLIENT_SECRET}
      object: Helpline_Session__c
      # Text of 36 characters, marked External ID and Unique.
      session_field: Session_Id__c
      fields:
        Risk_Level__c: risk.level
        Case_Reference__c: external_ref
        Suggested_Tags__c: suggested_tags
        Confirmed_Tags__c: confirmed_tags
        Ending__c: departure.ending
        Closed_At__c: closed_at
        Console_Link__c: console_url
        Model_Version__c: bundle
      values:
        Risk_Level__c:
          no_signal: No signal
          not_assessed: Not assessed
          elevated: Elevated
          imminent: Imminent
      constants:
        Source__c: Wakeful
      # Tags that are not listed here are left out.
      tags:
        suicide: Suicide
        self_harm: Self-harm
        anxiety_stress: Anxiety
        depressed: Low mood
        abuse_emotional: Abuse
        abuse_physical: Abuse
        abuse_sexual: Abuse
