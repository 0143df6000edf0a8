"""Stand-ins for the services that bandkin harvests from, on a loopback server.

They speak the real protocols, keep limits and can inject faults. They share no code with the
clients, so that a mistake on one side is not repeated on the other.
"""

from bandkin.sandbox.faults import Fault
from bandkin.sandbox.limits import Limit
from bandkin.sandbox.messages import Request
from bandkin.sandbox.sample import sample_names, sample_world
from bandkin.sandbox.server import Sandbox
from bandkin.sandbox.world import Artist, Document, Fan, Playlist, Track, World

__all__ = [
    "Artist",
    "Document",
    "Fan",
    "Fault",
    "Limit",
    "Playlist",
    "Request",
    "Sandbox",
    "Track",
    "World",
    "sample_names",
    "sample_world",
]
