export interface Room {
  id: number
  name: string
  seats: number
}

/** Times are seconds since the Unix epoch. `ends` is the first second that is free again. */
export interface Booking {
  roomId: number
  email: string
  guests: number
  starts: number
  ends: number
}
