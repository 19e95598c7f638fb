"""Who may ask: tokens, API keys, and the origins that browsers may call from."""

import hmac
import re
from urllib.parse import unquote_to_bytes

from starlette.types import Scope

from roadstar_service.errors import UnauthorizedError
from roadstar_service.exchange import Audience, Headers, header
from roadstar_service.settings import Settings

_KEY_PARAMETER = re.compile(rb"(?:^|(?<=[&?]))api_key=([^&]*)&?")
PREFLIGHT: Headers = (
    (b"access-control-allow-methods", b"GET, HEAD, POST, PUT, PATCH, DELETE"),
    (b"access-control-allow-headers", b"Authorization, Content-Type, X-API-Key, X-Requested-With"),
    (b"access-control-max-age", b"86400"),
)
_ANY_ORIGIN: Headers = ((b"access-control-allow-origin", b"*"),)


def _listed(text: str) -> list[bytes]:
    return [item.strip().encode() for item in text.split(",") if item.strip()]


def _is_among(offered: bytes, secrets: list[bytes]) -> bool:
    is_found = False
    for secret in secrets:
        is_found |= hmac.compare_digest(offered, secret)
    return is_found


class Access:
    def __init__(self, settings: Settings) -> None:
        self._admin_tokens = [settings.admin_token.strip().encode()] if settings.admin_token.strip() else []
        self._api_keys = _listed(settings.api_keys)
        self._origins = [origin.rstrip(b"/") for origin in _listed(settings.cors_origins)]

    def admit(self, audience: Audience, scope: Scope) -> None:
        """Takes any API key out of the query string, since no endpoint has such an option."""
        in_query = _KEY_PARAMETER.search(scope["query_string"]) if b"api_key=" in scope["query_string"] else None
        if in_query:
            scope["query_string"] = _KEY_PARAMETER.sub(b"", scope["query_string"])
        if audience == "admin":
            if not self._admin_tokens:
                raise UnauthorizedError("Traffic is off, because the server has no ROADSTAR_ADMIN_TOKEN.")
            if not _is_among(_bearer_token(scope), self._admin_tokens):
                raise UnauthorizedError("Send the admin token as `Authorization: Bearer TOKEN`.")
        elif audience == "users" and self._api_keys:
            key = unquote_to_bytes(in_query[1]) if in_query else header(scope, b"x-api-key") or _bearer_token(scope)
            if not _is_among(key, self._api_keys):
                raise UnauthorizedError("Send a valid API key: as X-API-Key, a bearer token, or `api_key` in the URL.")

    def cors_headers(self, scope: Scope) -> Headers:
        if b"*" in self._origins:
            return _ANY_ORIGIN
        origin = header(scope, b"origin")
        return ((b"vary", b"Origin"), *[(b"access-control-allow-origin", origin)] * (origin in self._origins))


def _bearer_token(scope: Scope) -> bytes:
    scheme, _, token = header(scope, b"authorization").partition(b" ")
    return token.strip() if scheme.lower() == b"bearer" else b""
