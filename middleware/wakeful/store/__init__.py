"""All SQL, locks and migrations. Queries return typed records."""
