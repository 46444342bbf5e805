import { type Database, listRooms } from './db'
import { book } from './routes/bookings'

/**
 * The fire code's limit for any one room, however many seats it has.
 */
export const MAX_GUESTS = 12

export async function handle(request: Request, db: Database): Promise<Response> {
  switch (`${request.method} ${new URL(request.url).pathname}`) {
    case 'GET /api/rooms':
      return Response.json(await listRooms(db))
    case 'POST /api/bookings':
      return book(request, db)
    default:
      return new Response('Not found.', { status: 404 })
  }
}
