"""Log handlers, levels and formats."""

import logging

from pythonjsonlogger.json import JsonFormatter


def configure_logging() -> None:
    # Libraries stay at WARNING: at lower levels they log URLs and parameter values.
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.captureWarnings(True)
    for package in ("wakeful", "wakeful_models"):
        logging.getLogger(package).setLevel(logging.INFO)


def enable_json_logging() -> None:
    """Write one JSON object per line, with each key of a record's `extra` as a field."""
    field_names = {"levelname": "level", "name": "logger"}
    formatter = JsonFormatter(
        ["levelname", "name", "message"], rename_fields=field_names, timestamp=True
    )
    for handler in logging.getLogger().handlers:
        handler.setFormatter(formatter)
