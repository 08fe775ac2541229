"""Assembles the application: its routes, its pages, its middleware, and the answers to errors outside the routes."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match, Mount
from starlette.types import ASGIApp

from ecrf.errors import EcrfError
from ecrf.service import grobid, workbench
from ecrf.service.admission import Admission
from ecrf.service.answers import answer_error, explain_error
from ecrf.service.description import describe_app
from ecrf.service.guard import Guard, is_page
from ecrf.service.mistakes import explain_mistake
from ecrf.service.state import Service, get_service
from ecrf.service.v1 import about, catalogue, dedupe, duplicates, extraction, library
from ecrf.version import __version__

_STATIC = Path(__file__).with_name("static")
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_ROUTED = (grobid, extraction, about, dedupe, catalogue, duplicates, library, workbench)


def create_app(service: Service, token: str | None = None) -> ASGIApp:
    """Make the ASGI application. Without a token, it answers only requests that name the loopback as their host."""
    app = FastAPI(
        title="ecrf",
        version=__version__,
        docs_url=None,  # These two pages would load their scripts from outside.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,  # Generated clients name their methods after these.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    for module in _ROUTED:
        app.include_router(module.router)
    describe_app(app)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, and browsers then refuse it.
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_route("/", lambda request: FileResponse(_STATIC / "index.html"), include_in_schema=False)
    for error in (EcrfError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(error, _answer_exception)
    return Guard(Admission(app), token)


async def _answer_exception(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException(status_code=404):
            return answer_error(404, "there is nothing at this address: /openapi.json lists the routes")
        case HTTPException(status_code=405):  # Starlette names the methods of only the first route with this path.
            allowed = ", ".join(method for method in _METHODS if _takes_method(request, method))
            return answer_error(405, f"this address does not take {request.method}: use {allowed}", {"Allow": allowed})
        case HTTPException(__cause__=UnicodeDecodeError()) if "content-encoding" in request.headers:
            return answer_error(400, "the body is compressed: send it without a Content-Encoding")
        case HTTPException(__cause__=UnicodeDecodeError()):
            return answer_error(400, "the body is not UTF-8, as JSON must be: encode it so")
        case HTTPException(__cause__=RecursionError() | ValueError()):
            return answer_error(400, "the JSON is nested too deeply, or a number is too long: send plainer JSON")
        case HTTPException():
            return answer_error(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return answer_error(400, explain_mistake(request, error))
        case ClientDisconnect():
            return answer_error(400, "the request was cut short")
    return answer_error(*explain_error(get_service(request), error))


def _takes_method(request: Request, method: str) -> bool:
    scope = {"type": "http", "method": method, "path": request.scope["path"], "headers": []}
    matches = (route.matches(scope)[0] for route in request.app.routes if not isinstance(route, Mount))
    return Match.FULL in matches or is_page(scope)
