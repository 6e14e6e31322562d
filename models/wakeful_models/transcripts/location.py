"""The FILE argument of a command: a path, a database URL or the word `store`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

_URL = re.compile(r"([a-z][a-z0-9+]+)://(?:.*@)?([^?]*).*", re.DOTALL)


@dataclass(frozen=True)
class TranscriptLocation:
    """Exactly one of `path` and `database_url` is set. `name` never contains a password."""

    name: str
    path: Path | None = None
    database_url: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str | Path) -> Self:
        if isinstance(text, Path) or not (match := _URL.fullmatch(text)):
            return cls(str(Path(text)), Path(text))
        # An @ after a ? may be part of a password, so the rest of the URL is omitted.
        is_ambiguous = "?" in text[: match.start(2)]
        return cls(f"{match[1]}:{'' if is_ambiguous else match[2]}", database_url=text)

    @property
    def is_store(self) -> bool:
        return self.name == "store" and not Path(self.name).is_file()

    def __str__(self) -> str:
        return self.name
