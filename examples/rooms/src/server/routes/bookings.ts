import type { Booking } from '@/shared/types'
import { addBooking, type Database, listRooms } from '../db'
import { objection } from '../rules/booking'

export async function book(request: Request, db: Database): Promise<Response> {
  const booking: unknown = await request.json().catch(() => undefined)
  if (!isBooking(booking)) return new Response('That is not a booking.', { status: 400 })

  const room = (await listRooms(db)).find(({ id }) => id === booking.roomId)
  if (!room) return new Response('No such room.', { status: 404 })

  const reason = objection(booking, room)
  if (reason) return new Response(reason, { status: 422 })

  return (await addBooking(db, booking))
    ? new Response('Booked.', { status: 201 })
    : new Response(`${room.name} is taken then.`, { status: 409 })
}

function isBooking(value: unknown): value is Booking {
  const { roomId, email, guests, starts, ends }: Partial<Booking> = value ?? {}
  return typeof email === 'string' && [roomId, guests, starts, ends].every(Number.isInteger)
}
