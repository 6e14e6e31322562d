"""A sample CRM and sample conversations."""
