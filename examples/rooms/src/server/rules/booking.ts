import type { Booking, Room } from '@/shared/types'

export const SLOT_SECONDS = 30 * 60

/** Why the room cannot take this booking, if it cannot. */
export function objection(booking: Booking, room: Room): string | undefined {
  if (booking.guests < 1) return 'A booking needs a guest.'
  if (booking.guests > room.seats) return `${room.name} takes at most ${room.seats} guests.`
  if (booking.ends <= booking.starts) return 'A booking must end after it starts.'
  if ((booking.ends - booking.starts) % SLOT_SECONDS !== 0) return 'Book whole half hours.'
  return undefined
}
