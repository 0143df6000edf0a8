"""Evidence in: the harvest engine, the sources, file readers, artist identity and the store."""

VERSION = "0.1.0"
