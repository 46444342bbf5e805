export { SLOT_SECONDS } from './server/rules/booking'
export type { Booking, Room } from './shared/types'
