"""Counts of the input omitted from a report."""

from dataclasses import dataclass, field

from wakeful_models.core.errors import WakefulError

_MAX_PROBLEMS = 20


@dataclass
class Omissions:
    unreadable: int = 0
    bad_labels: int = 0
    undated: int = 0
    unfinished: int = 0
    problems: list[str] = field(default_factory=list)

    def skip_record(self, error: WakefulError) -> None:
        self.unreadable += 1
        self._add_problem(error)

    def skip_label(self, error: WakefulError) -> None:
        self.bad_labels += 1
        self._add_problem(error)

    def _add_problem(self, error: WakefulError) -> None:
        if len(self.problems) < _MAX_PROBLEMS:
            self.problems.append(str(error))
