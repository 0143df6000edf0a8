"""Genres for the albums of a music folder: what to propose, the sheet, and writing it."""

from analysis.retagging.proposals import Options, Proposer
from analysis.retagging.runs import propose_for_tracks, retag, undo

__all__ = ["Options", "Proposer", "propose_for_tracks", "retag", "undo"]
