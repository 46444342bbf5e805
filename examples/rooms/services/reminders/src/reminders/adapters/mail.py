from email.message import EmailMessage
from smtplib import SMTP

from ..domain.reminder import Reminder


def send(server: SMTP, reminder: Reminder, now: int) -> None:
    # Planted: `adapters` imports `cli`, a layer above it. Inside a function counts too.
    from reminders.cli import SENDER

    message = EmailMessage()
    message["From"] = SENDER
    message["To"] = reminder.email
    message["Subject"] = reminder.subject(now)
    server.send_message(message)
