"""Downloads. A file is offered under a secret address that lasts as long as its visitor holds the offer."""

import asyncio
import logging
import secrets
import weakref
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from linreg_core.common.errors import InputError
from linreg_core.ui.server.capacity import Effort, shared_result

_PIECE_BYTES = 2**20
# A thread for each download, so that a small one never waits for a thread behind large ones in their queue.
_THREADS = ThreadPoolExecutor(1_000, "download")

_offers: weakref.WeakValueDictionary[str, "Offer"] = weakref.WeakValueDictionary()


@dataclass(eq=False)
class Offer:
    make: Callable[[], bytes]
    key: Hashable  # offers with the same key are of the same file, which is then made once
    effort: Effort
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def __post_init__(self) -> None:
        _offers[self.token] = self

    @property
    def address(self) -> str:
        return f"linreg-download/{self.token}"


async def _deliver(request: Request) -> Response:
    """A refusal is plain text, which the page shows beside the button."""
    if (offer := _offers.get(request.path_params["token"])) is None:
        return PlainTextResponse("The data changed or the server restarted. Press the button again.", 404)
    result = shared_result(("download", offer.key))
    try:
        content = await asyncio.get_running_loop().run_in_executor(
            _THREADS, result.get, offer.make, offer.effort
        )
    except InputError as error:
        return PlainTextResponse(str(error), 409)
    except Exception:
        logging.getLogger(__name__).exception("A download failed")
        return PlainTextResponse("Something went wrong on our side, and it has been logged.", 500)

    async def pieces() -> AsyncIterator[memoryview]:
        # Reading from `result` keeps the file counted, and shared, until its last piece has gone.
        for first in range(0, len(result.value), _PIECE_BYTES):
            yield memoryview(result.value)[first : first + _PIECE_BYTES]

    headers = {"Content-Length": str(len(content)), "Cache-Control": "no-store"}
    return StreamingResponse(pieces(), headers=headers, media_type="application/octet-stream")


ROUTE = Route("/{base:path}linreg-download/{token}", _deliver)
