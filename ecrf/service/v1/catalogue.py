"""The route that sorts shops' pages into products."""

from ecrf.service.routing import make_router

router = make_router("/v1", "integration")
