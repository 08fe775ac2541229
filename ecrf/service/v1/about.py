"""The route that describes the server."""

from fastapi import Request
from pydantic import BaseModel, Field

from ecrf.limits import MAX_REQUEST_BYTES, MAX_REQUEST_FILES, MAX_UPLOAD_BYTES
from ecrf.service.routing import make_router
from ecrf.service.state import get_service
from ecrf.version import __version__

router = make_router("/v1", "service")


class About(BaseModel):
    """The server's version and limits."""

    version: str
    library: bool = Field(description="Whether it was started with `--db`.")
    max_upload_bytes: int = Field(description="Of a request with files.")
    max_request_bytes: int = Field(description="Of any other request.")
    max_files: int = Field(description="Of one request.")


@router.get("/service", summary="Describe the server")
async def describe_service(request: Request) -> About:
    return About(
        version=__version__,
        library=get_service(request).has_database,
        max_upload_bytes=MAX_UPLOAD_BYTES,
        max_request_bytes=MAX_REQUEST_BYTES,
        max_files=MAX_REQUEST_FILES,
    )
