"""Whom to remind, and what to tell them."""
