"""Serves `static/` from memory, compressed.

Pages link to `/static/<version>/…`, where the version is a digest of the whole folder. A module's
relative imports inherit it, so browsers cache for good and never mix old scripts with new.
"""

import gzip
import hashlib
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fastapi import Request, Response

from app.errors import Code, Problem

# Spelt out, because the system's own table can call a script text/plain.
_TEXT_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_BINARY_TYPES = {".png": "image/png", ".woff2": "font/woff2"}
_IMPORT = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)


class _File(NamedTuple):
    media_type: str
    content: bytes
    gzipped: bytes | None


class StaticFiles:
    def __init__(self, folder: Path) -> None:
        self._files = {
            path.relative_to(folder).as_posix(): _load(path)
            for path in sorted(folder.rglob("*"))
            if path.suffix in _TEXT_TYPES | _BINARY_TYPES
        }
        digest = hashlib.sha256()
        for name, file in self._files.items():
            digest.update(name.encode() + hashlib.sha256(file.content).digest())
        self._version = digest.hexdigest()[:12]
        self.module_urls = cache(self._find_module_urls)

    def url(self, name: str) -> str:
        if name not in self._files:
            raise LookupError(f"There is no static file {name}")
        return f"/static/{self._version}/{name}"

    def _find_module_urls(self, name: str) -> list[str]:
        """A module and all that it imports, so that a page can fetch them in one round trip."""
        names = [name]
        for module in names:
            for target in _IMPORT.findall(self._files[module].content.decode()):
                imported = posixpath.normpath(posixpath.join(posixpath.dirname(module), target))
                if imported not in names:
                    names.append(imported)
        return [self.url(module) for module in names]

    async def serve(self, request: Request) -> Response:
        path: str = request.path_params["path"]
        name = path.removeprefix(f"{self._version}/")
        file = self._files.get(name)
        if file is None:
            raise Problem(Code.NOT_FOUND, "There is no such file.")
        caching = "no-cache" if name == path else "public, max-age=31536000, immutable"
        headers = {"Cache-Control": caching}
        content = file.content
        if file.gzipped is not None and "gzip" in request.headers.get("accept-encoding", ""):
            headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
            content = file.gzipped
        return Response(content, headers=headers, media_type=file.media_type)


@cache
def files_in(folder: Path) -> StaticFiles:
    """Read and compressed once, however many sites a process builds."""
    return StaticFiles(folder)


def _load(path: Path) -> _File:
    content = path.read_bytes()
    if path.suffix in _BINARY_TYPES:
        return _File(_BINARY_TYPES[path.suffix], content, None)
    return _File(_TEXT_TYPES[path.suffix], content, gzip.compress(content, mtime=0))
