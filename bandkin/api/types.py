"""The types that the API takes, returns and raises."""

from analysis.table import Matrix, Table
from crawler.config import Config, load_config
from crawler.errors import BandkinError, UsageError

__all__ = ["BandkinError", "Config", "Matrix", "Table", "UsageError", "load_config"]
