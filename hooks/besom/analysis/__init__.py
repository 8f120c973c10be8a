"""Reasoning that more than one hook needs."""
