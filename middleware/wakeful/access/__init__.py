"""Accounts, API tokens, passwords and read auditing."""
