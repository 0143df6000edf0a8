"""Exact nearest neighbours under a formula of co-occurrence counts."""
