import sqlite3

from reminders.domain.reminder import Reminder


def unsent(db: sqlite3.Connection) -> list[Reminder]:
    db.row_factory = sqlite3.Row
    rows = db.execute(
        "SELECT bookings.id, email, rooms.name AS room, starts"
        " FROM bookings JOIN rooms ON rooms.id = room_id WHERE NOT reminded"
    )
    return [Reminder.from_row(row) for row in rows]


def mark_sent(db: sqlite3.Connection, reminder: Reminder) -> None:
    with db:
        db.execute(
            "UPDATE bookings SET reminded = 1 WHERE id = ?", [reminder.booking_id]
        )
