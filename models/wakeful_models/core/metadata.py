"""The `model.json` file of a bundle component."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from wakeful_models.core.errors import WakefulError, format_field_errors

METADATA_FILE = "model.json"


class Metadata(BaseModel):
    format: Literal[1] = 1

    @classmethod
    def read(cls, directory: Path) -> Self:
        path = directory / METADATA_FILE
        try:
            return cls.model_validate_json(path.read_bytes())
        except OSError as error:
            raise WakefulError(f"{path}: {error.strerror}. Copy the whole bundle.") from None
        except ValidationError as error:
            raise WakefulError(
                f"{path}: {format_field_errors(error.errors())}. "
                "The bundle is damaged, or was written by a newer Wakeful."
            ) from None

    def write(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        (directory / METADATA_FILE).write_text(self.model_dump_json(indent=1) + "\n", "utf-8")
