import { handle } from './app'
import type { Database } from './db'

export default {
  fetch(request: Request, host: { db: Database }): Promise<Response> {
    return handle(request, host.db)
  },
}
