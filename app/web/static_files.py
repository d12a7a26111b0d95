"""Serves `static/` from memory, minified and compressed once.

Pages link to `/static/<version>/…`, where the version is a digest of the whole folder. A module's
relative imports inherit it, so browsers can cache forever and never mix old scripts with new.
"""

import gzip
import hashlib
import posixpath
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fastapi import Request, Response
from rjsmin import jsmin

from app.engine.messages import Message
from app.errors import Code, Problem
from app.languages import Language
from app.web.browser_messages import messages_script

# Not taken from `mimetypes`, which on some systems reports .js as text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
_COMPRESSED_ALREADY = (".jpg", ".png", ".woff2")
# Browsers never render these as documents, so a short Content-Security-Policy is enough.
_SHORT_CSP_SUFFIXES = (".css", ".js", ".woff2")


class StaticFiles:
    def __init__(self, folder: Path, languages: Iterable[Language]) -> None:
        self._languages = {f"messages/{each.code}.js": each for each in languages if each.source}
        self._files: dict[str, bytes] = {}
        self._gzipped: dict[str, bytes] = {}
        for path in sorted(folder.rglob("*")):
            if path.suffix in _MEDIA_TYPES:
                content = path.read_bytes()
                name = path.relative_to(folder).as_posix()
                self._add(name, jsmin(content) if path.suffix == ".js" else content)
        digest = hashlib.sha256()
        catalogues = {name: language.source for name, language in self._languages.items()}
        for name, content in (self._files | catalogues).items():
            digest.update(name.encode() + hashlib.sha256(content).digest())
        self.version = digest.hexdigest()[:12]
        self.urls = cache(self._urls)

    def url(self, name: str) -> str:
        if name not in self._files and name not in self._languages:
            raise LookupError(f"There is no static file {name}")
        return f"/static/{self.version}/{name}"

    async def serve(self, request: Request) -> Response:
        return self.response(request, request.path_params["path"])

    def response(self, request: Request, path: str) -> Response:
        """Serves a file. It is cached as immutable only if `path` has the current version."""
        name = path.removeprefix(f"{self.version}/")
        # Parsing a .po file is slow, so each language's script is built on its first request.
        if name in self._languages and name not in self._files:
            self._add(name, messages_script(self._languages[name]))
        if name not in self._files:
            raise Problem(Code.NOT_FOUND, Message("There is no such file."))
        content = self._files[name]
        caching = "no-cache" if name == path else "public, max-age=31536000, immutable"
        headers = {"Cache-Control": caching}
        if name.endswith(_SHORT_CSP_SUFFIXES):
            # The pages' full policy, on every file, would add 8 KB to a first visit.
            headers["Content-Security-Policy"] = "default-src 'self'"
        if name in self._gzipped and "gzip" in request.headers.get("accept-encoding", ""):
            content = self._gzipped[name]
            headers |= {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(content, 200, headers, _MEDIA_TYPES[posixpath.splitext(name)[1]])

    def _add(self, name: str, content: bytes) -> None:
        self._files[name] = content
        if not name.endswith(_COMPRESSED_ALREADY):
            self._gzipped[name] = gzip.compress(content)

    def _urls(self, *prefixes: str) -> list[str]:
        """Returns the URLs of the files with any of these prefixes, except type-only modules."""
        names = (name for name in list(self._files) if name.startswith(prefixes))
        return [self.url(name) for name in names if not name.endswith("/types.js")]


@cache
def load_static_files(folder: Path, *languages: Language) -> StaticFiles:
    """Returns the folder's `StaticFiles`, cached because one process may build many apps."""
    return StaticFiles(folder, languages)
