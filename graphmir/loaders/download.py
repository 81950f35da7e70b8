"""Downloading one file, so that what lands in the cache is whole and is not an error page."""

import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from graphmir.loaders.limits import FILE_BYTES
from graphmir.loaders.table import open_stream
from graphmir.model.errors import InputError
from graphmir.model.progress import progress

PAUSES = (1.0, 4.0)

_CHUNK = 2**20
_WEB_PAGE = re.compile(rb"<(!doctype html|html|head|body)\b", re.IGNORECASE)


def download(url: str, file: Path) -> None:
    """Save `url` as `file`, trying again after each of `PAUSES` unless the server's answer is final."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=file.parent) as scratch:
        part = Path(scratch, file.name)
        for pause in (*PAUSES, None):
            try:
                _save(url, part)
                _check(part)
                break
            except (requests.RequestException, InputError) as error:
                status = getattr(getattr(error, "response", None), "status_code", None)
                if pause is None or status in (401, 403, 404, 410):
                    raise InputError(f"{url}: {_cause(error, status)}") from error
                time.sleep(pause)
        part.replace(file)


def _save(url: str, part: Path) -> None:
    with requests.get(url, stream=True, timeout=120) as response, part.open("wb") as stream:
        response.raise_for_status()
        with progress(part.name, int(response.headers.get("Content-Length", 0)) or None) as advance:
            for chunk in response.iter_content(_CHUNK):
                advance(stream.write(chunk))
                FILE_BYTES.check(stream.tell(), part.name)


def _check(part: Path) -> None:
    """Reading to the end makes a compressed file prove that it is whole."""
    with open_stream(part) as stream:
        start = stream.read(1024)
        if not start.strip() or _WEB_PAGE.search(start):
            raise InputError(f"the server sent {'a web page' if start.strip() else 'nothing'}, not the data")
        while stream.read(_CHUNK):
            pass


def _cause(error: Exception, status: int | None) -> str:
    if status:
        return f"the server answered {status}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the download was cut off"
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "the server cannot be reached"
    return str(error).rstrip(".")
