"""The report: one HTML file that works offline, or a folder for a static host."""

from analysis.publish.report.content import Options
from analysis.publish.report.html import write_report

__all__ = ["Options", "write_report"]
