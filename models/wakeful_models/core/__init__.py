"""Records, errors and metadata shared by every model."""
