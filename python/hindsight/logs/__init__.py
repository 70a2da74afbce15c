"""Recorded episodes: their arrays, their files, and their form in the core."""
