"""The hosting platforms, and what each tells a process about itself."""

from collections.abc import Mapping
from typing import NamedTuple


class Platform(NamedTuple):
    """`marker` is a variable that it always sets. The variable `domain`, plus `suffix`, is the app's URL."""

    name: str
    marker: str
    domain: str
    suffix: str = ""
    # Heroku rewrites REDIS_URL at will, so an operator cannot add an option to it.
    self_signed_redis: bool = False

    def public_url(self, variables: Mapping[str, str]) -> str | None:
        return variables[self.domain] + self.suffix if self.domain in variables else None


PLATFORMS = (
    Platform("Heroku", "DYNO", "HEROKU_APP_DEFAULT_DOMAIN_NAME", self_signed_redis=True),
    Platform("Render", "RENDER", "RENDER_EXTERNAL_URL"),
    Platform("Fly.io", "FLY_APP_NAME", "FLY_APP_NAME", suffix=".fly.dev"),
    Platform("Railway", "RAILWAY_ENVIRONMENT_ID", "RAILWAY_PUBLIC_DOMAIN"),
)


def find_platform(variables: Mapping[str, str]) -> Platform | None:
    return next((each for each in PLATFORMS if each.marker in variables or each.domain in variables), None)
