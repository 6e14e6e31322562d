"""Staff actions on sessions, shared by the console and the API."""
