"""The route that sorts shops' pages into products."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import File, Query, Request, Response, UploadFile
from pydantic import BaseModel, Field, with_config

from ecrf.api.serving.aliases import hide_pages
from ecrf.api.serving.rendering import formats_for, render
from ecrf.api.writing import write
from ecrf.datatypes import Shape
from ecrf.dict_types import ProductDict
from ecrf.errors import InputError
from ecrf.service.answers import Job, answer, encode_json
from ecrf.service.routing import make_router
from ecrf.service.state import get_service, reword
from ecrf.service.v1.models import Messages, make_choice
from ecrf.service.v1.output import (
    Output,
    answer_file,
    answer_members,
    describe_output,
    join_errors,
    join_lines,
    open_uploads,
)

router = make_router("/v1", "integration")

_FORMATS = formats_for(Shape.PRODUCTS)


class _Output(Output):
    format: Annotated[str | None, make_choice(_FORMATS)] = Field(None, description="Answer with a file in this format.")


class Crawl(BaseModel, extra="forbid"):
    """The pages to sort."""

    files: list[UploadFile] = Field(
        description="Saved pages or WARC files, which may be compressed. A name may hold folders, as in `shop/1.html`."
    )
    lexicon: str = Field("", description="Names of features, parted by commas, or a shipped list such as `camera`.")
    save: bool = Field(
        False,
        description="Add the pages to the library's catalogue. A page replaces its earlier self, by name or address.",
    )


_PRODUCT: dict[str, Any] = {
    "product": 1,
    "record": {"name": "Fennwick FK210 Kettle", "brand": "Fennwick", "mpn": "FK210"},
    "offers": [{"source": "shop/1.html", "price": "29.99", "currency": "GBP", "availability": "InStock"}],
    "features": [
        {"attribute": "power", "name": "Power", "value": "900 W", "number": 900, "unit": "W", "important": False}
    ],
}


@with_config(json_schema_extra={"examples": [{"products": [_PRODUCT], "skipped": [], "errors": [], "warnings": []}]})
class Catalogue(Messages):
    """The products of a crawl, each a line of `ecrf catalogue -f jsonl`."""

    products: list[ProductDict]
    skipped: Annotated[list[str], Field(description="The pages that show no single product, such as listings.")]


@router.post(
    "/catalogue",
    summary="Sort shops' pages into products",
    response_model=Catalogue,
    responses=describe_output(_FORMATS),
)
async def catalogue_pages(
    request: Request, body: Annotated[Crawl, File()], output: Annotated[_Output, Query()]
) -> Response:
    """Find which pages show one product, and give each product's offers and features.

    A page that cannot be read does not stop the others. If none can be read, the status is 400. With `save`, the
    products come with their earlier offers too.
    """
    service, format = get_service(request), output.format

    def work(job: Job) -> Response:
        from ecrf.api.catalogue import catalogue, parse_lexicon  # The server should not wait for lxml when it starts.

        files = open_uploads(body.files)
        found = catalogue(
            files,
            database=service.database if body.save else None,
            lexicon=parse_lexicon(body.lexicon),
            executor=service.workers.executor,
            isolate=True,
            progress=None if format else job.progress,
        )
        if body.save:  # The earlier offers may have come from paths on the server.
            names = {name for _, name in files}
            found = replace(found, products=tuple(hide_pages(product, names) for product in found))
        failures = list(map(reword, dict.fromkeys(found.failures.values())))
        errors = list(map(InputError, failures))
        warnings = [each for each in job.warnings if each not in failures]
        if errors and not (found.products or found.skipped):
            raise join_errors(errors)
        file = render(lambda stream: write(found, stream, format=format or "jsonl"), format or "jsonl")
        if format:  # To withhold the products that have been stored would suggest that they were not.
            return answer_file(file, "products", errors, warnings, partial=output.partial or body.save)
        members = b'%b, "skipped": %b' % (join_lines("products", file), encode_json(found.skipped))
        return answer_members(members, errors, warnings)

    return await answer(request, work)
