"""The database and the mail server."""
