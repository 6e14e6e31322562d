"""Secret settings, given literally or as `${VARIABLE}`, and secret generation."""

import base64
import os
import re
from secrets import token_bytes
from typing import Annotated

from pydantic import AfterValidator, SecretStr

_VARIABLE = re.compile(r"\$\{(\w+)\}")


def _resolve_secret(secret: SecretStr) -> SecretStr:
    value = secret.get_secret_value().strip()
    if variable := _VARIABLE.fullmatch(value):
        value = os.environ.get(variable[1], "").strip()
        if not value:
            raise ValueError(f"The environment variable {variable[1]} is not set. Set it")
    # Most secrets are sent in HTTP headers, which allow only printable ASCII.
    if not (value and value.isascii() and value.isprintable()):
        raise ValueError("It must be one line of plain ASCII. Copy it again")
    return SecretStr(value)


def generate_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(token_bytes(32)).decode()}"


Secret = Annotated[SecretStr, AfterValidator(_resolve_secret)]
