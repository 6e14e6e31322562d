"""Embeds the helpline's logo."""

import base64
import re
from pathlib import Path

from wakeful_models.core.errors import WakefulError

_MAX_BYTES = 2_000_000
_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    # Browsers run no script in an SVG that is loaded by <img>.
    "svg+xml": rb"\W*<.{0,4000}?(?<=<)svg\b|\W*<svg\b",
}


def read_logo_url(path: Path) -> str:
    """Return the image at `path` as a data URL."""
    if not path.is_file():
        raise WakefulError(f"{path}: there is no such logo file. Check --logo or report.logo.")
    if (size := path.stat().st_size) > _MAX_BYTES:
        raise WakefulError(f"{path}: the logo has {size:,} bytes. Use at most {_MAX_BYTES:,}.")
    content = path.read_bytes()
    for subtype, signature in _SIGNATURES.items():
        if re.match(signature, content[:5_000], re.DOTALL):
            return f"data:image/{subtype};base64,{base64.b64encode(content).decode()}"
    raise WakefulError(f"{path}: the logo is not a PNG, JPEG, GIF, WebP or SVG image.")
