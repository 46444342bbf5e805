import argparse
import sqlite3
import time
from contextlib import closing
from smtplib import SMTP

from reminders.adapters import mail, store

SENDER = "rooms@example.com"


def main() -> None:
    parser = argparse.ArgumentParser(description="Send the reminders that are due.")
    parser.add_argument("database")
    parser.add_argument("mail_server")
    options = parser.parse_args()

    now = int(time.time())
    with (
        closing(sqlite3.connect(options.database)) as db,
        SMTP(options.mail_server) as server,
    ):
        for reminder in store.unsent(db):
            if reminder.is_due(now):
                mail.send(server, reminder, now)
                store.mark_sent(db, reminder)
