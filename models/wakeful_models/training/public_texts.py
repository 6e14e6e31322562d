"""Reads the public texts that have no message-level risk labels."""

import re
from collections.abc import Iterator
from pathlib import Path

from wakeful_models.training.public import read_public_rows

_POST_SEPARATOR = re.compile(r"""['"], ['"]""")


def read_everyday_texts(directory: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the source, language and text of each everyday sentence."""
    for row in read_public_rows(directory / "goemotions/comments.csv.gz"):
        yield "goemotions", "en", row["text"]
    for row in read_public_rows(directory / "tatoeba/sentences.csv.gz"):
        yield "tatoeba", row["language"], row["text"]
    for row in read_public_rows(directory / "hkcancor/utterances.csv.gz"):
        yield "hkcancor", "yue", row["text"]


def read_cssrs_users(directory: Path) -> Iterator[tuple[list[str], str]]:
    """Yield each user's posts, and the experts' label for that user."""
    for row in read_public_rows(directory / "cssrs_users/users.csv.gz"):
        yield _POST_SEPARATOR.split(row["Post"].strip("[]'\"")), row["Label"]


def read_unlabelled_posts(directory: Path) -> Iterator[tuple[str, str]]:
    """Yield the source and text of each post that has only a user-level or forum label."""
    for posts, _ in read_cssrs_users(directory):
        yield from (("cssrs_users", post.strip()) for post in posts)
    for row in read_public_rows(directory / "reddit_mental_health/posts.csv.gz"):
        yield "reddit", row["post"].strip()
