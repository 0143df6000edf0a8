"""The report: one HTML file that holds its data, script and styles, and works offline."""

from analysis.publish.report.content import Options
from analysis.publish.report.html import write_report

__all__ = ["Options", "write_report"]
