"""The routes that GROBID's clients call."""

from fastapi.responses import PlainTextResponse

from ecrf.service.routing import make_router

router = make_router("/api", "GROBID")


@router.get("/isalive", response_class=PlainTextResponse)
async def isalive() -> str:
    """Say that the server is up."""
    return "true"
