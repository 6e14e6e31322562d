"""Runs batch analysis on Dask: local worker processes, or an existing scheduler."""

# mypy: allow-untyped-calls

import json
import logging
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial

import dask
from distributed import Client, Future, KilledWorker, LocalCluster
from distributed.client import FutureCancelledError

from wakeful.analysis import dask_preload
from wakeful.analysis.analyzer import ANALYSIS_SETTINGS, Analyzer
from wakeful.analysis.batch import AnalyzedConversation, analyze_chunk, chunk_mapper
from wakeful.analysis.checkpoint import build_run_fingerprint
from wakeful.settings.root import Settings
from wakeful_models.core.errors import WakefulError, format_redacted_exception
from wakeful_models.core.records import Conversation

logger = logging.getLogger(__name__)

_CONNECT_TIMEOUT_SECONDS = 15
_WORKER_TIMEOUT_SECONDS = 120
_POLL_SECONDS = 5
_CHUNKS_PER_THREAD = 3
_load_lock = threading.Lock()


@dataclass(frozen=True)
class _Task:
    """Dask logs the repr of a failed task's arguments, so the repr omits `conversations`."""

    settings_json: str
    fingerprint: str
    conversations: list[Conversation] = field(repr=False)


@contextmanager
def use_cluster(worker_count: int | None, scheduler_address: str | None) -> Iterator[None]:
    """Run `analyze_conversations` on Dask for the duration of the block."""
    logging.getLogger("distributed").setLevel(logging.ERROR)
    dask_preload.dask_setup()
    with ExitStack() as stack:
        # Dask's status pages have no authentication.
        stack.enter_context(
            dask.config.set({f"distributed.{s}.http.routes": [] for s in ("scheduler", "worker")})
        )
        cluster = scheduler_address or stack.enter_context(
            LocalCluster(
                n_workers=worker_count,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                preload=[dask_preload.__name__],
                # Temporary TLS credentials: other local users can neither read nor submit tasks.
                security=True,
                # Without a limit, a worker never spills text to disk.
                memory_limit=0,
                silence_logs=logging.ERROR,
            )
        )
        try:
            client = Client(cluster, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise WakefulError(
                f"--scheduler {scheduler_address}: {error}. Check that `dask scheduler` listens "
                "at this address and, for tls://, Dask's distributed.comm.tls settings."
            ) from None
        stack.enter_context(client)
        stack.enter_context(chunk_mapper.set(partial(_map_chunks, client)))
        yield


def _map_chunks(
    client: Client, analyzer: Analyzer, chunks: Iterable[list[Conversation]]
) -> Iterator[list[AnalyzedConversation]]:
    """Yield results in input order, with at most _CHUNKS_PER_THREAD chunks pending per thread."""
    values = analyzer.settings.model_dump(mode="json", include=ANALYSIS_SETTINGS)
    for key in ("models", "phrases"):
        if path := getattr(analyzer.settings, key):
            values[key] = str(path.absolute())
    build_task = partial(_Task, json.dumps(values), build_run_fingerprint("", analyzer))
    futures = deque[Future[list[AnalyzedConversation]]]()
    for chunk in chunks:
        futures.append(client.submit(_run_task, build_task(chunk), pure=False))
        while len(futures) > _CHUNKS_PER_THREAD * max(1, _count_threads(client)):
            yield _wait_for_result(client, futures.popleft())
    while futures:
        yield _wait_for_result(client, futures.popleft())


def _count_threads(client: Client) -> int:
    try:
        return sum(client.nthreads().values())
    except OSError, RuntimeError:
        raise WakefulError("The Dask scheduler disconnected. Run the command again.") from None


def _wait_for_result[T](client: Client, future: Future[T]) -> T:
    """Dask reruns the tasks of a dead worker, but would wait for ever if no worker is left."""
    idle_seconds = 0
    while idle_seconds < _WORKER_TIMEOUT_SECONDS:
        try:
            return future.result(_POLL_SECONDS)
        except TimeoutError:
            idle_seconds = 0 if _count_threads(client) else idle_seconds + _POLL_SECONDS
        except (KilledWorker, FutureCancelledError) as error:
            raise WakefulError(
                f"Dask abandoned a task ({type(error).__name__}). Check the scheduler and the "
                "workers' memory, then run the command again."
            ) from None
    raise WakefulError(
        f"The Dask scheduler had no workers for {_WORKER_TIMEOUT_SECONDS} s. "
        "Start `dask worker`, then run the command again."
    )


def _run_task(task: _Task) -> list[AnalyzedConversation]:
    try:
        with _load_lock:
            analyzer = _load_analyzer(task.settings_json, task.fingerprint)
        return analyze_chunk(analyzer, task.conversations)
    except WakefulError as error:
        raise WakefulError(f"On a Dask worker: {error}") from None
    except Exception as error:
        # The message of an arbitrary exception may quote a seeker.
        raise WakefulError(f"On a Dask worker: {format_redacted_exception(error)}") from None


@lru_cache(maxsize=1)
def _load_analyzer(settings_json: str, fingerprint: str) -> Analyzer:
    analyzer = Analyzer(Settings.model_validate_json(settings_json))
    if build_run_fingerprint("", analyzer) != fingerprint:
        raise WakefulError(
            "its Wakeful version, bundle or phrase packs differ from this machine's. "
            "Install the same ones, at the same paths, on every worker."
        )
    return analyzer
