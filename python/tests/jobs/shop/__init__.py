"""Helpers that the jobs import."""
