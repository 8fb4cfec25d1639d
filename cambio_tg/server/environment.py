"""Variables from the environment and from a `.env` file."""

import io
import os
import re
from pathlib import Path

import webencodings
from dotenv.parser import parse_stream

from cambio_tg.problem import Problem

_FILE = Path(".env")
# Python's own libraries look these up in the environment.
_FOR_LIBRARIES = ("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE")
_MAX_FILE = 1_000_000
_QUOTES = ('""', "''", "“”", "‘’", "„”", "„“", "«»")
# These come along unseen when a value is copied from a chat or a web page.
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"))


def read_variables(file: Path = _FILE) -> dict[str, str]:
    """The environment wins over the file. An empty value counts as none."""
    given = [*_bindings(file), *os.environ.items()]
    variables = {name: value for name, raw in given if (value := _tidy(raw))}
    os.environ.update({name: variables[name] for name in _FOR_LIBRARIES if name in variables})
    return variables


def names_in_file(file: Path = _FILE) -> set[str]:
    return {name for name, _ in _bindings(file)}


def _bindings(file: Path) -> list[tuple[str, str]]:
    bindings = []
    for binding in parse_stream(io.StringIO(_text(file).translate(_INVISIBLE))):
        if binding.error or (binding.key and not _is_assignment(binding.key, binding.value)):
            source = binding.original.string
            line = binding.original.line + source[: -len(source.lstrip())].count("\n")
            # The line is not quoted, since it may hold the token.
            raise Problem(
                f"Line {line} of {file} cannot be read. Write it as NAME=value, and close any quote."
            )
        if binding.key:
            bindings.append((binding.key.upper(), binding.value or ""))
    return bindings


def _is_assignment(name: str, value: str | None) -> bool:
    return bool(re.fullmatch(r"[\w.-]+", name)) and (value is not None or name.isidentifier())


def _text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            raw = stream.read(_MAX_FILE + 1)
    except (FileNotFoundError, IsADirectoryError):  # a virtual environment is often called .env
        return ""
    except OSError as error:
        raise Problem(f"{file} cannot be read: {error.strerror}. Let this user read it.") from None
    if len(raw) > _MAX_FILE:
        raise Problem(f"{file} is over 1 MB. It should hold a few NAME=value lines.")
    try:
        # The text is UTF-8, unless a byte order mark says UTF-16, as Windows PowerShell writes it.
        text: str = webencodings.decode(raw, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Problem(
            f"Line {line} of {file} is not {error.encoding.upper()} text. Save the file as UTF-8."
        ) from None
    if "\0" in text:
        raise Problem(f"{file} is not plain text. Save it as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


def _tidy(value: str) -> str:
    """Dashboards and `docker --env-file` pass quotes on as part of the value."""
    value = value.translate(_INVISIBLE).strip()
    return value[1:-1].strip() if len(value) > 1 and value[0] + value[-1] in _QUOTES else value
