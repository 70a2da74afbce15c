"""Runs studies, keeps their results, and writes the manual's tables. It needs no package."""
