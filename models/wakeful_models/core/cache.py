"""The location of files that Wakeful derives once and can recreate."""

import os
from pathlib import Path

import platformdirs


def get_cache_directory() -> Path:
    return Path(os.environ.get("WAKEFUL_CACHE_DIR") or platformdirs.user_cache_dir("wakeful"))
