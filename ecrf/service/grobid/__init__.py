"""The routes that GROBID's clients call. `forms` reads their requests, and `api.serving.grobid` writes the answers.

Statuses are GROBID's, except that a file which cannot be read is the request's fault, 400, and not the server's.
"""

from ecrf.service.grobid.routes import router

__all__ = ["router"]
