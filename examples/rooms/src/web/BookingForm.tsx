// Planted: this barrel, which is in no layer, re-exports server code.
import { type Room, SLOT_SECONDS } from '@/index'
import { book } from './api'
import { h } from './jsx'

export function bookingForm(room: Room): HTMLElement {
  const answer = <output />

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    const fields = new FormData(event.currentTarget as HTMLFormElement)
    const starts = Date.parse(String(fields.get('starts'))) / 1000
    answer.textContent = await book({
      roomId: room.id,
      email: String(fields.get('email')),
      guests: Number(fields.get('guests')),
      starts,
      ends: starts + SLOT_SECONDS,
    })
  }

  return (
    <form onsubmit={submit}>
      <h2>{room.name}</h2>
      <input name="email" type="email" ariaLabel="Email" required />
      <input name="guests" type="number" ariaLabel="Guests" min="1" max={`${room.seats}`} required />
      <input name="starts" type="datetime-local" ariaLabel="Start" required />
      <button>Book half an hour</button>
      {answer}
    </form>
  )
}
