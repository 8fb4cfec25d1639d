"""Opening the port, with a message that names the cause if that fails."""

import errno
import socket

from cambio_tg.problem import Problem

from .connections import BACKLOG


def listen(host: str, port: int) -> socket.socket:
    """Connections wait in the socket's backlog until a worker serves them."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, TypeError) as error:
        raise cannot_listen(error, host, port) from None


def cannot_listen(error: Exception, host: str, port: int) -> Problem:
    number = getattr(error, "errno", None)
    if number == errno.EADDRINUSE:
        return Problem(f"Port {port} is taken. Stop the program that uses it, or set PORT to another.")
    if number == errno.EACCES:
        return Problem(f"This user may not listen on port {port}. Set PORT to one above 1023.")
    return Problem(f"HOST {host!r} is not an address of this machine. Set it to 0.0.0.0, or leave it out.")
