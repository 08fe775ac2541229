"""The routes that only the workbench calls. They may change in any release.

The browser keeps the list that is being corrected, so each request brings the drafts that it is about. `parsing` reads
and revises them, `keeping` writes and saves them, `learning` trains on them, and `exchange` has what these share.
"""

from ecrf.service.routing import make_router
from ecrf.service.workbench import keeping, learning, parsing

router = make_router("/workbench", None)
for module in (parsing, keeping, learning):
    router.include_router(module.router)
