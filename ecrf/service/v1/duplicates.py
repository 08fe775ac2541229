"""Routes that review and settle the library's duplicates."""

from ecrf.service.routing import make_router

router = make_router("/v1/library", "duplicates")
