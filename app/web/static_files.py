"""Serves `static/` from memory.

Pages link to `/static/<version>/…`, where the version is a digest of the whole folder. A module's
relative imports inherit it, so browsers cache for good and never mix old scripts with new.
"""

import hashlib
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fastapi import Request, Response

from app.engine.messages import Message
from app.errors import Code, Problem
from app.languages import Language
from app.web.browser_messages import messages_script

# Spelt out, because the system's own table can call a script text/plain.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}
_IMPORT = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)
_COMMENT_LINES = re.compile(rb"^ *(?://.*|/\*(?:(?!\*/)[\s\S])*\*/)$", re.MULTILINE)


class StaticFiles:
    def __init__(self, folder: Path, languages: Iterable[Language]) -> None:
        self._languages = {f"messages/{each.code}.js": each for each in languages if each.source}
        self._files = {
            path.relative_to(folder).as_posix(): _as_served(path)
            for path in sorted(folder.rglob("*"))
            if path.suffix in _MEDIA_TYPES
        }
        digest = hashlib.sha256()
        catalogues = {name: language.source for name, language in self._languages.items()}
        for name, content in (self._files | catalogues).items():
            digest.update(name.encode() + hashlib.sha256(content).digest())
        self.version = digest.hexdigest()[:12]
        self.module_urls = cache(self._find_module_urls)

    def url(self, name: str) -> str:
        if name not in self._files and name not in self._languages:
            raise LookupError(f"There is no static file {name}")
        return f"/static/{self.version}/{name}"

    def _find_module_urls(self, name: str) -> list[str]:
        """A module and all that it imports, so that a page can fetch them in one round trip."""
        names = [name]
        for module in names:
            for target in _IMPORT.findall(self._files[module].decode()):
                imported = posixpath.normpath(posixpath.join(posixpath.dirname(module), target))
                if imported not in names:
                    names.append(imported)
        return [self.url(module) for module in names]

    async def serve(self, request: Request) -> Response:
        return self.response(request.path_params["path"])

    def response(self, path: str) -> Response:
        name = path.removeprefix(f"{self.version}/")
        if name in self._languages and name not in self._files:
            self._files[name] = messages_script(self._languages[name])
        if name not in self._files:
            raise Problem(Code.NOT_FOUND, Message("There is no such file."))
        caching = "no-cache" if name == path else "public, max-age=31536000, immutable"
        media_type = _MEDIA_TYPES[posixpath.splitext(name)[1]]
        return Response(self._files[name], 200, {"Cache-Control": caching}, media_type)


def _as_served(path: Path) -> bytes:
    """Comments are a fifth of a first visit. Their lines stay, so that an error's line is true."""
    content = path.read_bytes()
    if path.suffix not in (".js", ".css"):
        return content
    return _COMMENT_LINES.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)


@cache
def files_in(folder: Path, *languages: Language) -> StaticFiles:
    """Read once, however many sites a process builds."""
    return StaticFiles(folder, languages)
