"""The types that the API takes, returns and raises."""

from analysis.table import Table
from crawler.config import Config, load_config
from crawler.errors import BandkinError, UsageError

__all__ = ["BandkinError", "Config", "Table", "UsageError", "load_config"]
