"""Pacing, quotas, retries and checkpoints: everything about a harvest that no source decides."""
