from tests.live.scripted_page import table
from tests.sandbox.browser import browser

__all__ = ["browser", "table"]
