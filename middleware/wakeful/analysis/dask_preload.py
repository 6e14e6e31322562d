"""A Dask preload module, for `dask scheduler --preload` and `dask worker --preload`.

After a failed TLS write, CPython 3.14 leaves the error in OpenSSL's per-thread queue, and the next
read on any other connection raises it. One dead peer then disconnects healthy workers.
"""

import ssl
from contextlib import suppress
from typing import Any

from tornado.iostream import SSLIOStream

_context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def clear_openssl_errors() -> None:
    # `ssl` does not expose ERR_clear_error, but calls it when it rejects a cipher list.
    with suppress(ssl.SSLError):
        _context.set_ciphers("none")


def dask_setup(_server: object = None) -> None:
    """Clear the queue whenever a TLS stream closes, which it does after every such failure."""

    def close_fd(stream: Any) -> None:
        super(SSLIOStream, stream).close_fd()
        clear_openssl_errors()

    SSLIOStream.close_fd = close_fd  # type: ignore[method-assign, assignment]
