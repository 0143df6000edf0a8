"""Harvest what the world says about artists; find who is like whom, and their genres.

Every command is one function here. Each takes `config`: a file, a mapping with the file's keys,
or nothing for `./config.toml`. Names load on first use, so importing the package is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
