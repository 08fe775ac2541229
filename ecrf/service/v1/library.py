"""Routes that fill, search, edit and export the library."""

from ecrf.service.routing import make_router

router = make_router("/v1/library", "library")
