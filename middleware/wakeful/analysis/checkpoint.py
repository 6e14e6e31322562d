"""A journal of completed results, from which an interrupted run resumes."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from wakeful.analysis.analyzer import ANALYSIS_SETTINGS, Analyzer
from wakeful_models.core.errors import WakefulError
from wakeful_models.core.records import Conversation
from wakeful_models.text.packs import BUILT_IN_PACKS

logger = logging.getLogger(__name__)


def build_run_fingerprint(command: str, analyzer: Analyzer) -> str:
    """Serialize every input of a result except the conversation."""
    settings = analyzer.settings
    directories = filter(None, (BUILT_IN_PACKS, settings.phrases))
    files = (
        path for directory in directories for path in sorted(directory.iterdir()) if path.is_file()
    )
    packs = [f"{path.name!a} {hashlib.sha256(path.read_bytes()).hexdigest()}" for path in files]
    settings_json = settings.model_dump_json(include=ANALYSIS_SETTINGS - {"models", "phrases"})
    return "\n".join([command, version("wakeful"), analyzer.bundle.version, settings_json, *packs])


class Journal:
    """Each line is a checksum and a result. The checksum covers the run fingerprint, conversation
    and result, so a result is not reused after any of them changed, or after a partial write."""

    def __init__(self, file: BinaryIO, run_fingerprint: str, temporary_path: Path) -> None:
        self._file, self._run_digest = file, hashlib.sha256(run_fingerprint.encode())
        self.temporary_path = temporary_path
        """A file with mode 0600 on the file system of the output, for an atomic rename."""

    def skip_if_stored(self, conversation: Conversation) -> bool:
        """Advance past the next line and return True if it is the result of `conversation`."""
        start = self._file.tell()
        checksum, _, result = self._file.readline().partition(b" ")
        if checksum == self._compute_checksum(conversation, result):
            return True
        self._file.seek(start)
        return False

    def truncate(self) -> None:
        self._file.truncate(self._file.tell())

    def append_result(self, conversation: Conversation, result: str) -> None:
        line = result.encode() + b"\n"
        self._file.write(self._compute_checksum(conversation, line) + b" " + line)
        self._file.flush()

    def read_results(self) -> Iterator[str]:
        self._file.seek(0)
        return (line.partition(b" ")[2].decode() for line in self._file)

    def clear(self) -> None:
        self._file.seek(0)
        self.truncate()

    def _compute_checksum(self, conversation: Conversation, result: bytes) -> bytes:
        digest = self._run_digest.copy()
        digest.update(ascii((conversation.model_dump(), conversation.columns)).encode() + result)
        return digest.hexdigest()[:32].encode()


@contextmanager
def open_journal(output_path: Path, run_fingerprint: str) -> Iterator[Journal]:
    """Open the journal of `output_path`. Its directory is removed on exit if it has no results."""
    directory = output_path.with_name(f"{output_path.name}.partial")
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    path, temporary_path, lock = (directory / name for name in ("results", "draft", "lock"))
    try:
        with FileLock(lock, blocking=False):
            # Results quote seekers.
            path.touch(mode=0o600)
            temporary_path.touch(mode=0o600)
            try:
                with path.open("r+b") as file:
                    yield Journal(file, run_fingerprint, temporary_path)
            finally:
                temporary_path.unlink(missing_ok=True)
                if not path.stat().st_size:
                    path.unlink()
                else:
                    logger.info("The results so far are in %s. Run again to go on.", directory)
    except Timeout:
        raise WakefulError(
            f"{output_path}: another run is writing it. Wait, or use another --out."
        ) from None
    finally:
        if not path.exists():
            with suppress(OSError):
                lock.unlink(missing_ok=True)
                directory.rmdir()
