"""`ecrf serve`: the workbench in a browser, and the service for programs."""

import gc
import os
import re
from importlib.util import find_spec

import click

from ecrf.cli.arguments import open_database, open_model
from ecrf.cli.messages import say
from ecrf.errors import EcrfError
from ecrf.limits import MAX_JOBS, MAX_WRITE_WAIT_SECONDS

_EXTRA_MODULES = ("fastapi", "uvicorn", "python_multipart")
_DEFAULT_JOBS = 4  # A worker takes about 150 MB.
_TOKEN = r"[\w.~-]{12,}"  # It can stand in an address and in a header as it is.


def _check_token(context: click.Context, option: click.Parameter, token: str | None) -> str | None:
    if token is not None and not re.fullmatch(_TOKEN, token, re.ASCII):
        raise click.UsageError("a token needs 12 or more characters, which may be letters, digits and . _ ~ -")
    return token


@click.command(short_help="Open the workbench, and answer programs over HTTP.")
@click.option("--db", metavar="DB", help="The library, which is made if it is new. It also guides the labels.")
@click.option(
    "--model", "models", metavar="MODEL", multiple=True, help="Read its kind with this model. It may be repeated."
)
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Default: 127.0.0.1. Any other needs a token.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8070, metavar="N", help="Default: 8070; 0 takes a free one."
)
@click.option(
    "--token",
    envvar="ECRF_TOKEN",
    metavar="TOKEN",
    callback=_check_token,
    help="What clients must send. Default: ECRF_TOKEN, or a new one if the host needs it.",
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(0, MAX_JOBS),
    metavar="N",
    help=f"Read documents in N processes; 0 uses all cores. Default: one a core, up to {_DEFAULT_JOBS}.",
)
def serve(db: str | None, models: tuple[str, ...], host: str, port: int, token: str | None, jobs: int | None) -> None:
    """Serve the workbench to a browser, and a JSON interface and GROBID's to programs.

    \b
    Examples:
      ecrf serve --db library.db
      ecrf serve --model my.ecrf --port 8071
    """
    if not all(map(find_spec, _EXTRA_MODULES)):
        raise EcrfError('serve needs FastAPI and uvicorn: install them with `pip install "ecrf[serve]"`')
    import logging  # `ecrf --help` imports this file, and should wait for none of these.
    import secrets

    from ecrf.service.app import create_app
    from ecrf.service.running import is_loopback, keep_heap_small, listen, make_url, run_server
    from ecrf.service.state import Service

    logging.basicConfig(format="ecrf: %(message)s", level=logging.ERROR)
    keep_heap_small()
    cores = os.cpu_count() or 1
    extractors = list(map(open_model, models))
    with listen(host, port) as listener:
        is_new = db is not None and not os.path.exists(db)
        database = None if db is None else open_database(db, create=True, timeout=MAX_WRITE_WAIT_SECONDS)
        with Service(database, extractors, min(cores, _DEFAULT_JOBS) if jobs is None else jobs or cores) as service:
            made_token = None if token or is_loopback(listener) else secrets.token_urlsafe(24)
            app = create_app(service, token or made_token)
            service.extractor("citation")  # so that the first request is as quick as the rest
            gc.freeze()
            gc.set_threshold(20_000)  # Unlike a batch, requests leave cycles behind.
            if is_new:
                say(f"ecrf: made the new library {db}")
            if made_token:
                say(f"ecrf: other machines can connect, so clients must send the token {made_token}")
            say(f"ecrf: serving at {make_url(listener)}{f'#token={made_token}' if made_token else ''} (Ctrl-C stops)")
            run_server(app, listener, service.workers.stop, say)
