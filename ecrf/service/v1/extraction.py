"""Routes that extract records from texts and files."""

from ecrf.service.routing import make_router

router = make_router("/v1", "extraction")
