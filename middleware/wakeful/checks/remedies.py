"""Maps a remote system's failure to a remedy."""

import re

_CREDENTIALS_REMEDY = "Check the credentials in the settings, and that user's permissions."
_REMEDIES = {
    r"ConnectError|ConnectTimeout|ProxyError": (
        "Check the address, the firewall and the certificate, and that it is running."
    ),
    r"Timeout": "It is too slow to answer. Look at its load.",
    r"HTTP 40[01] at sign-in": (
        "Check client_id and client_secret, that the app allows the client credentials flow, "
        "and that url is your My Domain address."
    ),
    r"HTTP 40[13]|may not view": _CREDENTIALS_REMEDY,
    r"HTTP 30[1-8]": "It redirects, and Wakeful follows no redirect. Give the final address.",
    r"HTTP 4(04|05|10)|UnexpectedReply": "Check the address, names and ids in the settings.",
    r"HTTP 4(00|22)|HTTP 200|nothing was saved": "It refuses the content. Check the mapping.",
    r"several records": "Delete all but one, and make the field unique.",
}


def append_remedy(cause: str) -> str:
    remedies = (remedy for pattern, remedy in _REMEDIES.items() if re.search(pattern, cause))
    return f"{cause}. {next(remedies, 'Look in its own log, and check again.')}"
