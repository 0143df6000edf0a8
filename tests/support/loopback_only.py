"""Makes any look-up or connection beyond loopback fail, in this process."""

import ipaddress
import sys

refused = []  # so that the test fails even if a thread or a task drops the error


class OutsideConnection(BaseException):
    """Not an Exception, so that no retry loop can swallow it."""


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")


def refuse_outside(event, args):
    if event == "socket.getaddrinfo":
        host = args[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    else:
        return
    if not is_loopback(host):
        refused.append(host)
        raise OutsideConnection(f"a test tried to reach {host}")


sys.addaudithook(refuse_outside)
