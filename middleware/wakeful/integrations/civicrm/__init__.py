"""CiviCRM."""
