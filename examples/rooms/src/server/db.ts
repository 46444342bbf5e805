import type { Booking, Room } from '@/shared/types'
import { MAX_GUESTS } from './app'
// Planted, on the line above: `store` imports `api`, a layer above it.

/** An SQLite database, as the host provides it. */
export interface Database {
  query<Row>(sql: string, ...values: (string | number)[]): Promise<Row[]>
}

export function listRooms(db: Database): Promise<Room[]> {
  return db.query('SELECT id, name, MIN(seats, ?) AS seats FROM rooms ORDER BY name', MAX_GUESTS)
}

/** False if the room is taken. One statement, so that two requests cannot both find it free. */
export async function addBooking(db: Database, booking: Booking): Promise<boolean> {
  const added = await db.query(
    `INSERT INTO bookings (room_id, email, guests, starts, ends)
     SELECT ?1, ?2, ?3, ?4, ?5
     WHERE NOT EXISTS (SELECT 1 FROM bookings WHERE room_id = ?1 AND starts < ?5 AND ?4 < ends)
     RETURNING room_id`,
    booking.roomId,
    booking.email,
    booking.guests,
    booking.starts,
    booking.ends,
  )
  return added.length > 0
}
