"""Mails guests shortly before their room booking starts."""
