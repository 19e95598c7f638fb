"""Who may ask: API keys for queries, and a token for traffic."""

import hmac

from roadstar_service.errors import UnauthorizedError
from roadstar_service.settings import Settings, listed


class Access:
    def __init__(self, settings: Settings) -> None:
        token = settings.admin_token.strip()
        self._admin_tokens = [token.encode()] if token else []
        self._api_keys = [key.encode() for key in listed(settings.api_keys)]
        self.needs_api_key = bool(self._api_keys)

    def admit_user(self, key: str) -> None:
        if self.needs_api_key and not _is_among(key, self._api_keys):
            raise UnauthorizedError("Send a valid API key: as X-API-Key, a bearer token, or `api_key` in the URL.")

    def admit_admin(self, token: str) -> None:
        if not self._admin_tokens:
            raise UnauthorizedError("Traffic is off, because the server has no ROADSTAR_ADMIN_TOKEN.")
        if not _is_among(token, self._admin_tokens):
            raise UnauthorizedError("Send the admin token as `Authorization: Bearer TOKEN`.")


def _is_among(header_text: str, secrets: list[bytes]) -> bool:
    """In a time that does not tell which secret is near."""
    offered = header_text.strip(" \t").encode("latin-1")  # Starlette decodes headers so, byte for byte.
    is_found = False
    for secret in secrets:
        is_found |= hmac.compare_digest(offered, secret)
    return is_found
