"""The routes that only the workbench calls. They may change in any release."""

from ecrf.service.routing import make_router

router = make_router("/workbench", None)
