import sqlite3  # Planted: the domain may not know how bookings are stored.
from dataclasses import dataclass

NOTICE_SECONDS = 15 * 60


@dataclass(frozen=True)
class Reminder:
    booking_id: int
    email: str
    room: str
    starts: int

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "Reminder":
        return cls(row["id"], row["email"], row["room"], row["starts"])

    def is_due(self, now: int) -> bool:
        return now <= self.starts <= now + NOTICE_SECONDS

    def subject(self, now: int) -> str:
        return f"{self.room} is yours in {(self.starts - now) // 60} minutes"
