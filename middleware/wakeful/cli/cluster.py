"""Adds `--workers`, `--scheduler` and `--cache` to a command."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from wakeful_models.core.errors import WakefulError

_OPTIONS = {
    "workers": Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Analyse in N local Dask processes.")
    ],
    "scheduler": Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Analyse on a running Dask cluster.")
    ],
    "cache": Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Reuse analyses and vectors. It holds the chats' text."),
    ],
}


def add_cluster_options(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run_command(
        *args: Any,
        workers: int | None = None,
        scheduler: str | None = None,
        cache: Path | None = None,
        **options: Any,
    ) -> None:
        if workers and scheduler:
            raise WakefulError("--workers and --scheduler exclude each other. Pass only one.")
        if cache and options["file"].is_store:
            raise WakefulError(
                "--cache cannot be used with `store`: copies would escape retention and erasure."
            )
        with ExitStack() as stack:
            if workers or scheduler:
                from wakeful.analysis.cluster import use_cluster

                stack.enter_context(use_cluster(workers, scheduler))
            if cache:
                from wakeful.analysis.cache import use_cache

                stack.enter_context(use_cache(cache))
            command(*args, **options)

    signature = inspect.signature(command)
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _OPTIONS.items()
    ]
    parameters = [*signature.parameters.values(), *added]
    vars(run_command)["__signature__"] = signature.replace(parameters=parameters)
    run_command.__annotations__ = {item.name: item.annotation for item in parameters}
    return run_command
