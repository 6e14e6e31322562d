"""Reads the built-in word lists and merges a helpline's licensed LIWC dictionaries into them."""

import re
from collections.abc import Sequence
from pathlib import Path

from wakeful_models.core.errors import WakefulError
from wakeful_models.core.yaml_files import read_yaml_mapping
from wakeful_models.helpfulness.categories import CATEGORIES, list_ancestors
from wakeful_models.helpfulness.lexicon import (
    JOINER,
    MAX_ENTRY_CHARS,
    STEM,
    Entries,
    WordLists,
    build_entries,
    build_word_lists,
    list_candidates,
)
from wakeful_models.helpfulness.speech import HAN_RUN, split_spaced_words
from wakeful_models.text.folding import fold

LISTS_DIRECTORY = Path(__file__).parents[2] / "helpfulness/lists"
LISTED_LANGUAGES = ("en", "zh", "yue")

_MAX_BYTES = 10_000_000
_MAX_CATEGORIES = 300
_CATEGORY_BY_LIWC_NAME = {
    liwc: name for name, category in CATEGORIES.items() for liwc in category.liwc_names
}
_HEADING = re.compile(r"(\d{1,9})\s+(\w+).*")
# LIWC 2007's `(02 134)125/464` and `<of>131/125`: the last number applies unless a neighbour fits.
_CONDITION = re.compile(r"(?:\([\d ]+\)|<\w+>)\d+(?:/|\b)")
_NUMBER = re.compile(r"\d{1,9}")


def read_word_lists(dictionaries: Sequence[Path] = ()) -> WordLists:
    """A dictionary's category replaces ours of that name, for the script that it is written in."""
    built_in, licensed = _read_built_in_entries(), [read_dic(path) for path in dictionaries]
    replaced: dict[bool, set[str]] = {False: set(), True: set()}
    for entries in licensed:
        is_chinese = 2 * sum(map(_is_chinese, entries)) > len(entries)
        replaced[is_chinese].update(*entries.values())
    merged = {
        entry: (_look_up(built_in, entry) - replaced[_is_chinese(entry)]).union(
            *(_look_up(entries, entry) for entries in licensed)
        )
        for entry in set(built_in).union(*licensed)
    }
    added = sorted((replaced[False] | replaced[True]) - set(CATEGORIES))
    return build_word_lists(merged, [*CATEGORIES, *added])


def _is_chinese(entry: str) -> bool:
    return bool(HAN_RUN.match(entry))


def _look_up(entries: Entries, entry: str) -> set[str]:
    return next(
        (entries[candidate] for candidate in list_candidates(entry) if candidate in entries), set()
    )


def _read_built_in_entries() -> Entries:
    """Read the built-in lists. A word inherits the categories of its matching stems."""
    files = [read_yaml_mapping(LISTS_DIRECTORY / name) for name in ("en.yml", "zh.yml")]
    listed = build_entries(
        {c: fold(" ".join(file.get(c, "") for file in files)) for c in CATEGORIES}
    )
    return {
        entry: {
            name
            for candidate in list_candidates(entry)
            for category in listed.get(candidate, ())
            for name in list_ancestors(category)
        }
        for entry in listed
    }


def read_dic(path: Path) -> Entries:
    """LIWC's format: numbered categories between two % lines, then words with their numbers."""
    lines = [(n, line.strip()) for n, line in enumerate(_read_text(path).splitlines(), 1)]
    delimiters = [line_number for line_number, line in lines if line == "%"]
    if len(delimiters) < 2:
        raise WakefulError(
            f"{path}: not a LIWC dictionary. Use a .dic file, which lists its categories between "
            "two lines that hold only %."
        )
    names: dict[int, str] = {}
    for line_number, line in lines[delimiters[0] : delimiters[1] - 1]:
        if heading := _HEADING.fullmatch(line):
            names[int(heading[1])] = _CATEGORY_BY_LIWC_NAME.get(
                heading[2].lower(), heading[2].lower()
            )
        elif line:
            raise WakefulError(
                f"{path}, line {line_number}: expected a number and a category's name."
            )
    if len(names) > _MAX_CATEGORIES:
        raise WakefulError(f"{path}: over {_MAX_CATEGORIES} categories. Use a smaller dictionary.")
    entries: Entries = {}
    for line_number, line in lines[delimiters[1] :]:
        if not line or line == "%":
            continue
        word, *fields = _CONDITION.sub("", line).split("\t" if "\t" in line else None)
        fields = " ".join(fields).split()
        while fields and "\t" not in line and not _NUMBER.fullmatch(fields[0]):
            word += f" {fields.pop(0)}"
        if not fields or not all(_NUMBER.fullmatch(x) and int(x) in names for x in fields):
            raise WakefulError(
                f"{path}, line {line_number}: expected a word, then the numbers of categories "
                "that the top of the file lists."
            )
        if entry := _parse_entry(word):
            entries.setdefault(entry, set()).update(names[int(field)] for field in fields)
    if not entries:
        raise WakefulError(f"{path}: it has no words. List them after the second % line.")
    return entries


def _read_text(path: Path) -> str:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise WakefulError(f"{path}: over 10 MB. Check that it is a LIWC dictionary.")
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise WakefulError(f"{path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise WakefulError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None


def _parse_entry(word: str) -> str | None:
    """Return None for unmatchable entries: emoticons and context-dependent patterns."""
    folded = fold(word).strip()
    letters, stem = folded.removesuffix(STEM), STEM * folded.endswith(STEM)
    if len(letters) > MAX_ENTRY_CHARS:
        return None
    if HAN_RUN.fullmatch(letters):
        return folded
    words = split_spaced_words(letters)
    return JOINER.join(words) + stem if words and words == re.split(r"[ -]+", letters) else None
