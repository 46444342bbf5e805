import type { Booking, Room } from '@/shared/types'

export async function getRooms(): Promise<Room[]> {
  const response = await fetch('/api/rooms')
  if (!response.ok) throw new Error(await response.text())
  return response.json()
}

/** The server's answer, in words for the user. */
export async function book(booking: Booking): Promise<string> {
  const response = await fetch('/api/bookings', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(booking),
  })
  return response.text()
}
