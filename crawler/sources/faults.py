"""How a source tells the engine that a reply holds no answer. The text is shown to the user."""


class Fault(Exception):
    """A request came to nothing."""


class Retry(Fault):
    """A passing fault: the queries are tried again a few times, then left for the next run."""


class Unreachable(Retry):
    """No connection could be made."""


class Shed(Retry):
    """The service drops a share of everyone's requests, so slowing down would not help."""


class Throttled(Fault):
    """The service asks for a pause, which holds for the whole source and across restarts.

    The pause is the reply's `Retry-After`, else `seconds`; it is never under `at_least`, which
    doubles while refusals go on.
    """

    def __init__(self, reason: str, seconds: float = 0, *, at_least: float = 1) -> None:
        super().__init__(reason)
        self.seconds = seconds
        self.at_least = at_least


class Rejected(Fault):
    """This request will never work. A batch is halved; a single query has failed for good."""


class Denied(Fault):
    """Nothing will work until the user acts, as with a dead key. The work stays pending."""


class KindDenied(Denied):
    """As Denied, but only for queries of this kind."""
