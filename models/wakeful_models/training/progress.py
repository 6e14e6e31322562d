"""Progress bars for training steps."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.progress import track


def track_progress[T](items: Sequence[T], description: str) -> Iterable[T]:
    """Show progress on standard error, so that standard output stays parseable."""
    return track(items, description, console=Console(stderr=True))
