"""The route that merges the exports of a search."""

from ecrf.service.routing import make_router

router = make_router("/v1", "integration")
