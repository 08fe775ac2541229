"""Decides who may ask, and tells browsers to keep other sites away from the answers.

Any site that is open in the user's browser can send requests to a local port. Those that the browser marks as another
site's are refused. A site can also point its own name at 127.0.0.1 and so pass for this one, but its name is then in
`Host`. A server with a token takes any `Host`, since such a site does not know the token.
"""

import base64
import re
from contextlib import suppress
from hmac import compare_digest

from fastapi import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ecrf.service.answers import answer_error

_LOOPBACK_HOST = re.compile(rb"(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
]


def is_page(scope: Scope) -> bool:
    """Whether a request is for one of the workbench's own files, which hold nothing of the user's."""
    return scope["method"] in ("GET", "HEAD") and (scope["path"] == "/" or scope["path"].startswith("/static/"))


class Guard:
    """The outermost middleware."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token and token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if scope["path"].startswith("//"):  # A client has added a route to an address that ends in a slash.
            scope["path"] = scope["path"][1:]

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"cache-control", b"no-cache" if is_page(scope) else b"no-store"
                message["headers"] = [*message["headers"], *_HEADERS, caching]
            await send(message)

        await (self._find_refusal(scope) or self._app)(scope, receive, send_guarded)

    def _find_refusal(self, scope: Scope) -> Response | None:
        headers: dict[bytes, bytes] = dict(scope["headers"])
        if not (self._token or _LOOPBACK_HOST.fullmatch(headers.get(b"host", b""))):
            return answer_error(403, "this server answers to localhost only: for another name, start it with a token")
        if _is_from_another_site(headers) and not (is_page(scope) and headers.get(b"sec-fetch-dest") == b"document"):
            return answer_error(403, "another site sent this request: open the workbench at the server's own address")
        if self._token and not is_page(scope) and not compare_digest(_read_token(headers), self._token):
            message = "the token is missing or wrong: send `Authorization: Bearer TOKEN`, as the server printed it"
            return answer_error(401, message, {"WWW-Authenticate": "Bearer"})
        return None


def _is_from_another_site(headers: dict[bytes, bytes]) -> bool:
    """Whether a browser says that the request is not from the workbench. Another port of this host is another site."""
    if headers.get(b"sec-fetch-site", b"none") not in (b"none", b"same-origin"):
        return True
    origin = headers.get(b"origin")
    return origin is not None and origin.partition(b"://")[2].lower() != headers.get(b"host", b"?").lower()


def _read_token(headers: dict[bytes, bytes]) -> bytes:
    """Return a bearer token, or else a password, which is all that a client that is given only an address can send."""
    scheme, _, credentials = headers.get(b"authorization", b"").partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip() if scheme.lower() == b"bearer" else b""
