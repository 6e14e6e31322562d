"""Job dispatch, logging and metrics."""
