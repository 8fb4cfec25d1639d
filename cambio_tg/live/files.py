"""The page's files as they are served: compressed, and in a folder that is named after their content.

An app may therefore keep them for ever, and still never mixes the files of two releases.
"""

import gzip
import re
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import NamedTuple

from cambio_tg.words import LANGUAGES, few_words

from .refusals import STRANDED
from .ways import way_out

FOLDER = Path(__file__).with_name("page")

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STYLESHEET = re.compile(r' *<link rel="stylesheet" href="app/([\w.-]+)">\n')
_SCRIPT = '<script type="module" src="app/{}"></script>'
_MODULE = re.compile(_SCRIPT.format(r"([\w.-]+)"))
# Biome writes every static import in this form. An `import()` does not match, so its file loads on demand.
_IMPORT = re.compile(r'^(?:import|export)\b(?:[^;"]*\bfrom)? "\./([\w.-]+)";', re.MULTILINE)
# Comments that have their lines to themselves are left out. They would be a quarter of the download.
_COMMENT = re.compile(r"^ *(?://.*|/\*(?:[^*]|\*(?!/))*\*/|<!--.*-->)\n", re.MULTILINE)
_ALL_STYLES = "all.css"
_STRANDED = '<div id="stranded" role="alert">'


class File(NamedTuple):
    content_type: str
    plain: bytes
    gzipped: bytes


class PageFiles(NamedTuple):
    """`html` asks for each of `others` at `app/<version>/<name>`, relative to its own address."""

    version: str
    html: File
    others: dict[str, File]


@cache
def read_page(folder: Path = FOLDER) -> PageFiles:
    paths = sorted(path for path in folder.iterdir() if path.suffix in _TYPES)
    sources = {path.name: _COMMENT.sub("", path.read_text(encoding="utf-8")) for path in paths}
    html = sources.pop("index.html").replace(_STRANDED, _STRANDED + _stranded_lines())

    # HTTP/1.1 fetches only six files at a time, so the stylesheets travel as one.
    sources[_ALL_STYLES] = "".join(sources.pop(name) for name in _STYLESHEET.findall(html))
    styles = f'<link rel="stylesheet" href="app/{_ALL_STYLES}">'
    html = _STYLESHEET.sub("", html).replace("</title>", f"</title>\n{styles}", 1)
    # A browser learns of an import only from the file that has it, which costs a round trip for each level.
    # So the HTML names every module. It does so in script tags, since iOS 15 ignores `modulepreload`.
    html = _MODULE.sub(lambda tag: "\n".join(map(_SCRIPT.format, _with_imports(tag[1], sources))), html)

    version = sha256(ascii((html, sources)).encode()).hexdigest()[:12]
    html = html.replace('="app/', f'="app/{version}/')
    others = {name: _file(name, text) for name, text in sources.items()}
    return PageFiles(version, _file("index.html", html), others)


def _stranded_lines() -> str:
    """The line that points to the chat, in every language. guard.js shows the app's in place of the first."""
    lines: list[str] = []
    for language in LANGUAGES:
        w, hidden = few_words(language, STRANDED, "Close"), " hidden" if lines else ""
        text = f"<p>{escape(w(STRANDED))}</p><button>{escape(way_out(w).label)}</button>"
        lines.append(f'<div lang="{language}" dir="auto"{hidden}>{text}</div>')
    return "".join(lines)


def _with_imports(module: str, sources: dict[str, str]) -> list[str]:
    """The module, and all that it imports, directly or not. A module runs once, however often it is named."""
    found = [module]
    for name in found:
        found += sorted(set(_IMPORT.findall(sources[name])) - set(found))
    return found


def _file(name: str, text: str) -> File:
    content = text.encode()
    return File(_TYPES[Path(name).suffix], content, gzip.compress(content, mtime=0))
