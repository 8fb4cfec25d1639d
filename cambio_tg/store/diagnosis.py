"""What an error from Redis means for the operator, and what to do about it."""

from redis.asyncio.sentinel import MasterNotFoundError
from redis.exceptions import AuthenticationError, NoPermissionError, ReadOnlyError, ResponseError

URL_FORM = "redis://:password@host:6379/0"


def diagnose(error: Exception, prefix: str = "<bot id>:") -> str:
    """The rest of a sentence that begins with "Redis". `prefix` is what the bot's keys start with."""
    text = str(error).lower()
    if isinstance(error, ResponseError):
        return _refusal(error, text, prefix)
    if isinstance(error, MasterNotFoundError):
        return (
            "has no Sentinel that names a primary. Check the hosts, the name after them "
            "and any ?sentinel_password= in REDIS_URL."
        )
    if isinstance(error, AuthenticationError):
        return (
            f"refuses the login. Check the user and the password in REDIS_URL, as in {URL_FORM}. "
            "A % in the password must be written as %25."
        )
    if "certificate" in text:
        return (
            "has a TLS certificate that cannot be verified. If it is self-signed, "
            "end REDIS_URL with ?ssl_cert_reqs=none, or with ?ssl_ca_certs=<its file>."
        )
    if "max number of clients" in text:
        return "has no connection left. Lower WEB_CONCURRENCY, or take a larger plan."
    if "loading" in text:
        return "is still loading its data. Try again in a moment."
    return (
        "cannot be reached. Check that it runs, and that REDIS_URL has its host and port, "
        "after rediss:// if it uses TLS and redis:// if not."
    )


def _refusal(error: ResponseError, text: str, prefix: str) -> str:
    """An error inside a script reaches us as a plain `ResponseError`, so only its text tells the cause."""
    if "maxmemory" in text:
        return "is full, and takes no writes. Raise maxmemory, or take a larger plan."
    if isinstance(error, ReadOnlyError):
        return "is a read-only replica. Point REDIS_URL at its primary."
    if "misconf" in text:
        return "cannot write to its disk, and so takes no writes. Free some space there."
    if "replicas" in text:
        return "takes no writes until more replicas follow it. Start them, or lower min-replicas-to-write."
    if "slot" in text or "cluster" in text or type(error).__name__ in ("MovedError", "AskError"):
        return "is a cluster, which the bot cannot use. Point REDIS_URL at a single primary."
    if "db index" in text:
        return "has no such database. Check the database number in REDIS_URL."
    forbidden = isinstance(error, NoPermissionError)
    if forbidden and "key" in text:
        return f"forbids this user the bot's keys. Add ~{prefix}* to the user's ACL."
    if (forbidden or "unknown command" in text) and ("eval" in text or "script" in text):
        return "forbids scripts. Allow EVALSHA and SCRIPT LOAD, with the ACL in docs/operating.md."
    if forbidden or "can't run this command" in text or "acl" in text or "permission" in text:
        return "forbids a command that the bot needs. Give the user the ACL in docs/operating.md."
    return f"refuses a command ({' '.join(str(error).split())[:100]}). See its log."
