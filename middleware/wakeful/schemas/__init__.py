"""The result object, CRM events and request bodies."""
