"""Reads user-edited YAML files."""

from pathlib import Path
from typing import Any

import yaml

from wakeful_models.core.errors import WakefulError


class _Loader(yaml.CBaseLoader):
    """Loads every scalar as a string, so that the phrases `no` and `88` are not converted."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        # PyYAML keeps only the last duplicate key, which would drop a list of phrases.
        seen_keys = set()
        for key, _ in node.value:
            if str(key.value) in seen_keys:
                raise yaml.MarkedYAMLError(
                    problem=f"the key {key.value} is repeated", problem_mark=key.start_mark
                )
            seen_keys.add(str(key.value))
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value != ""}


def read_yaml_mapping(path: Path) -> dict[str, Any]:
    """Return the top-level mapping of `path`, omitting keys with an empty value."""
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise WakefulError(f"{path}: {error.strerror}. Check the path.") from None
    except yaml.MarkedYAMLError as error:
        # PyYAML's message quotes the line, which may contain a secret.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise WakefulError(f"{path}, line {line}: {error.problem}. Correct the YAML.") from None
    except yaml.YAMLError:
        raise WakefulError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
    if content and not isinstance(content, dict):
        raise WakefulError(f"{path}: expected lines of the form `key: value`.")
    return content or {}
