"""Tarab."""
