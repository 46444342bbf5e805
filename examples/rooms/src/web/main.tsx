import { getRooms } from './api'
import { bookingForm } from './BookingForm'
import { h } from './jsx'

const rooms = await getRooms()

document.body.append(
  <main>
    <h1>Book a room</h1>
    {rooms.map(bookingForm)}
  </main>,
)
