"""The route by which CI other than Actions sends test reports."""

import hmac
import threading
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from uuid import uuid4

from flask import Flask, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from bot.errors import StopgapError
from bot.flows.evidence.intake import Run, add_batch, read_batch
from bot.model import is_repository
from bot.render.words import listed, printable
from bot.results.reading import MOST_BYTES, File
from bot.results.records import BadReport
from bot.server.logs import log
from bot.settings import Settings
from bot.store.inbox import Inbox

_FIELDS = ("platform", "node", "commit", "toolchain", "run")
_AT_ONCE = 4  # of the server's eight threads. The others stay free for webhooks.


def add_upload_route(app: Flask, settings: Settings, inbox: Inbox, wake: Callable[[], None]) -> None:
    slots = threading.BoundedSemaphore(_AT_ONCE)
    parsing = threading.Lock()  # Python would parse no faster in four threads, and would need four times the memory

    @app.post("/evidence/<owner>/<name>")
    def upload(owner: str, name: str) -> ResponseReturnValue:
        repository = f"{owner}/{name}"
        if not (is_repository(repository) and _is_authorized(settings.upload_token(repository))):
            advice = "Send the header `Authorization: Bearer TOKEN`, from `stopgap evidence token OWNER/NAME`."
            return {"error": f"The token is not this repository's. {advice}"}, 401, {"WWW-Authenticate": "Bearer"}
        if not slots.acquire(blocking=False):
            return {"error": "Too many uploads at once. Send it again."}, 429, {"Retry-After": "5"}
        try:
            files, run = _read(repository)
            with parsing:
                batch = read_batch(files, run)
            added = add_batch(batch, run, settings, datetime.now(UTC))
        except RequestEntityTooLarge:
            limit = f"over {MOST_BYTES >> 20} MB or 1,000 parts"
            return {"error": f"The upload is too large: {limit}. Send the reports as a zip archive."}, 413
        except BadReport as error:
            log.warning("%s: an upload was refused: %s", repository, printable(str(error)))
            return {"error": str(error)}, 400
        except StopgapError as error:
            log.error("%s: an upload could not be stored: %s", repository, error)
            return {"error": "The reports could not be stored. Send them again."}, 503
        finally:
            slots.release()
        # After a repeat too: the first try may have ended between the storing and this.
        inbox.add([repository], f"upload:{uuid4().hex}", "evidence", None, datetime.now(UTC))
        wake()
        return {"status": "accepted", "added": len(added.new), "repeats": len(added.repeats), "lost": added.lost}, 202


def _is_authorized(expected: str) -> bool:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), expected.encode())


def _read(repository: str) -> tuple[Iterable[File], Run]:
    request.max_content_length = MOST_BYTES + 2**20  # so that the reader sees when a body was cut at the limit
    fields = request.args.to_dict()
    files: Iterable[File]
    if request.mimetype == "multipart/form-data":
        fields |= request.form.to_dict()
        files = (File(file.filename or part, file.read()) for part, file in request.files.items(multi=True))
    else:
        files = [File("The body", request.get_data(cache=False))]
    if unknown := sorted(fields.keys() - set(_FIELDS)):
        raise BadReport(f"There is no field {unknown[0][:50]!r}. The fields are {listed(_FIELDS)}; reports are files.")
    given = {field: fields.get(field, "").strip() for field in _FIELDS}
    if not given["platform"]:
        raise BadReport("The platform is missing. Name it with its build variant, as in ?platform=gfx90a+asan.")
    platform = given["platform"].replace(" ", "+")  # a URL's + is a space
    return files, Run(repository, platform, given["node"], given["commit"], given["toolchain"], id=given["run"])
