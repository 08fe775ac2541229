"""`ecrf serve`: the workbench and the HTTP interface. Each route parses a request, calls `ecrf.api` and answers.

Start at `app`, which lists the routes: `v1` for programs, `grobid` for GROBID's clients, and `workbench` for the pages
in `static`. A request passes `guard` (who may ask) and `admission` (how much, and how many at once) before its route.
`state` holds what routes share, and `running` the server itself. `routing`, `forms` and `mistakes` are the common start
of all routes, and `answers` their end.
"""
