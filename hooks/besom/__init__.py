"""Lint and audit for repositories that coding agents work in."""

__version__ = "0.1.0"
