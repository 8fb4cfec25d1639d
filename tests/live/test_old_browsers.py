"""The check in `make lint-js` that holds the page to iOS 15.0 and WebView 90."""

import os
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
TOO_NEW = {
    "a.js": ("[1].at(0);", ".at"),
    "b.js": ("structuredClone({});", "structuredClone"),
    "c.js": ("AbortSignal.timeout(1);", ".timeout"),
    "d.js": ("/(?<=a)b/;", "a lookbehind"),
    "e.js": ("navigator.wakeLock.request();", ".wakeLock"),
    "f.js": ('element("dialog");', "<dialog>"),
    "a.css": ("a { translate: 1px; }", "translate"),
    "b.css": ("a:has(b) { top: 0; }", "has"),
    "c.css": ("a { height: 100dvh; }", "dvh"),
    "d.css": ("a { --tint: color-mix(in srgb, red, blue); }", "color-mix()"),
    "e.css": ("a { overflow: clip; }", "overflow: clip"),
    "f.css": ("@container (min-width: 1px) { a { top: 0; } }", "@container"),
    "g.css": ("a { b { top: 0; } }", "nesting"),
    "h.css": ("@media (width < 1px) { a { top: 0; } }", "a range in a media query"),
    "a.html": ("<p inert>", "inert"),
}
OLD_ENOUGH = {
    "old.js": "const sound = { at: 1 }; [sound.at].flat(); navigator.wakeLock?.request();",
    "old.css": "a:is(b) { inset: 0; width: clamp(1px, 2vh, 3px); }",
}


def test_each_kind_of_newer_feature_fails_the_check_and_older_ones_pass(tmp_path):
    if not (ROOT / "node_modules/css-tree").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make lint-js` installs what the check needs")
    for name, text in (OLD_ENOUGH | {name: text for name, (text, _) in TOO_NEW.items()}).items():
        (tmp_path / name).write_text(text)
    check = subprocess.run(["node", ROOT / ".ci/old-browsers.js", tmp_path], capture_output=True, text=True)
    found = dict(line.partition(" is not in")[0].split(": ", 1) for line in check.stderr.splitlines())
    assert (check.returncode, found) == (1, {name: fault for name, (_, fault) in TOO_NEW.items()})
