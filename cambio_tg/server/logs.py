"""Logs as lines of JSON, with neither a secret nor a hidden card."""

import json
import logging
import re
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime

_FIELDS = ("table", "update", "record")
_MAX_CAUSES = 5


class JsonLines(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = sorted(set(secrets), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        if record.name == "asyncio":
            # asyncio adds the repr of a task or a callback, which can quote a hidden card.
            message = re.split(r"[\n(<]", message, maxsplit=1)[0].strip()
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": self._redact(message),
            "logger": record.name,
            "pid": record.process,
        }
        for name in _FIELDS:
            if (value := getattr(record, name, None)) is not None:
                entry[name] = value if isinstance(value, int) else self._redact(str(value))
        if record.exc_info and (error := record.exc_info[1]):
            entry["error"], entry["stack"] = type(error).__name__, _stack(error)
        return json.dumps(entry)

    def _redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text


def _stack(error: BaseException) -> list[str]:
    """Where the error and its causes arose. Their texts are left out, since they can quote a hidden card."""
    lines: list[str] = []
    for _ in range(_MAX_CAUSES):
        for frame, line in traceback.walk_tb(error.__traceback__):
            lines.append(f"{frame.f_code.co_filename}:{line} in {frame.f_code.co_name}")
        cause = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__
        if cause is None:
            break
        lines.append(f"caused by {type(cause).__name__}")
        error = cause
    return lines


def start_logging(secrets: Iterable[str], level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(secrets))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("cambio_tg").setLevel(level)
    logging.captureWarnings(True)
