"""Every section of the settings file."""
