// Written by `layerlint install opencode`, which overwrites any edit.
// One file serves OpenCode 1 (`server`) and OpenCode 2 (`setup`).

import { spawn } from 'node:child_process'
import process from 'node:process'
import { clearTimeout, setTimeout } from 'node:timers'

/** @type {{ script: string, seconds: Record<Moment, number> }} */
const SETTINGS = { script: 'exec layerlint hook opencode', seconds: { start: 60, before: 60, after: 60, stop: 120 } }

/**
 * @typedef {'start' | 'before' | 'after' | 'stop'} Moment
 * @typedef {{ context?: string, refuse?: string, message?: string }} Reply
 * @typedef {{ tool: string, input: unknown }} Call
 */

/** @type {Record<Moment, string>} */
const HOOKS = { start: 'context', before: 'execute.before', after: 'execute.after', stop: 'experimental.idle' }

/**
 * Never rejects: a fault becomes a reply that says so.
 * @param {string} cwd
 * @param {Moment} moment
 * @param {object} event
 * @returns {Promise<Reply>}
 */
function ask(cwd, moment, event) {
  const seconds = SETTINGS.seconds[moment]
  /** @type {Promise<Reply>} */
  const reply = new Promise((resolve, reject) => {
    // Anything printed to the terminal would corrupt OpenCode's screen.
    const child = spawn('sh', ['-c', SETTINGS.script], { cwd, stdio: ['pipe', 'pipe', 'ignore'] })
    const timer = setTimeout(() => {
      child.kill('SIGKILL')
      reject(new Error(`it gave no answer in ${seconds} s`))
    }, seconds * 1000)
    let output = ''
    child.stdout.setEncoding('utf8').on('data', (/** @type {string} */ text) => (output += text))
    child.on('error', reject).on('close', (code, signal) => {
      clearTimeout(timer)
      if (code !== 0) return reject(new Error(`it ended with ${signal ?? `exit code ${code}`}`))
      resolve(Promise.resolve(output.trim() || '{}').then(JSON.parse))
    })
    // If the child stops reading, its exit code tells why.
    child.stdin.on('error', () => {}).end(JSON.stringify({ hook: HOOKS[moment], cwd, event }))
  })
  return reply.catch((/** @type {Error} */ error) => {
    const message = `layerlint did not run: ${error.message}`
    return { context: `${message}. Tell the user.`, message }
  })
}

/**
 * What both versions do alike. A subagent is checked as part of the session that started it.
 * @param {string} cwd
 * @param {(sessionID: string) => Promise<string | undefined>} parentOf
 */
function checker(cwd, parentOf) {
  /** @type {Map<string, Promise<string>>} */
  const roots = new Map()
  /** @type {Map<string, Promise<Reply>>} */
  const briefs = new Map()

  /** @type {(id: string) => Promise<string>} */
  const rootOf = (id) => once(roots, id, () => parentOf(id).then((parent) => (parent ? rootOf(parent) : id), () => id))
  /** @type {(moment: Moment, id: string, call?: Call) => Promise<Reply>} */
  const send = async (moment, id, call) => ask(cwd, moment, { sessionID: await rootOf(id), ...call })

  return {
    send,
    /** @type {(id: string) => Promise<string | undefined>} Wanted before every request, so it is kept. */
    brief: async (id) => (await once(briefs, id, () => send('start', id))).context,
    /** @type {(id: string, call: Call) => Promise<void>} */
    async before(id, call) {
      const { refuse } = await send('before', id, call)
      if (refuse) throw new Error(refuse)
    },
    /** @type {(id: string) => Promise<Reply>} */
    stop: async (id) => ((await rootOf(id)) === id ? send('stop', id) : {}),
  }
}

/**
 * @template T
 * @param {Map<string, T>} kept
 * @param {string} key
 * @param {() => T} make
 * @returns {T}
 */
function once(kept, key, make) {
  const value = kept.get(key) ?? make()
  kept.set(key, value)
  return value
}

// OpenCode 1 only announces a stop, and `opencode run` then stops listening and shuts down. There the plugin holds up
// the shutdown, and takes over what `run` did: printing the answer, and turning down requests for permission.
const IS_RUN = process.argv.slice(2).includes('run')
const PRINTS_JSON = /--format[ =]json/.test(process.argv.join(' '))
// These are out here because a shutdown calls `server` a second time.
/** @type {Map<string, Promise<void>>} The stops being judged. */
const stopping = new Map()
/** @type {Map<string, Promise<void>>} */
const turnedDown = new Map()

/** @type {import('@opencode-ai/plugin').Plugin} */
async function server({ client, directory }) {
  const check = checker(directory, async (id) => (await client.session.get({ path: { id } })).data?.parentID)

  /** @type {(message: string) => Promise<unknown>} */
  const tell = async (message) =>
    IS_RUN ? process.stderr.write(`${message}\n`) : client.tui.showToast({ body: { message, variant: 'warning' } })

  /** @type {(id: string) => Promise<void>} */
  async function judge(id) {
    let last = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data?.at(-1)?.info
    // A turn that the user aborted, or that failed, must not be started again.
    while (last?.role === 'assistant' && !last.error && last.finish !== 'tool-calls') {
      const { refuse: text, message } = await check.stop(id)
      if (message) await tell(message)
      if (!text) return
      const { mode: agent, providerID, modelID } = last
      const body = { agent, model: { providerID, modelID }, parts: [/** @type {const} */ ({ type: 'text', text })] }
      const { data } = await client.session.prompt({ path: { id }, body, throwOnError: true })
      const printed = PRINTS_JSON ? process.stderr : process.stdout
      for (const part of data.parts) if (IS_RUN && part.type === 'text') printed.write(`${part.text}\n`)
      last = data.info
    }
  }

  return {
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      const brief = sessionID && (await check.brief(sessionID))
      if (brief) system.push(brief)
    },
    'tool.execute.before': ({ sessionID, tool }, { args }) => check.before(sessionID, { tool, input: args }),
    async 'tool.execute.after'({ sessionID, tool, args }, result) {
      const { context } = await check.send('after', sessionID, { tool, input: args })
      if (context) result.output += `\n\n${context}`
    },
    async event({ event }) {
      if (event.type === 'session.idle') {
        const id = event.properties.sessionID
        const fail = (/** @type {Error} */ error) => void tell(`layerlint did not run: ${error.message}`)
        await once(stopping, id, () => judge(id).catch(fail).finally(() => stopping.delete(id)))
      } else if (IS_RUN && stopping.size > 0 && String(event.type) === 'permission.asked') {
        const { sessionID: id, id: permissionID } = /** @type {{ sessionID: string, id: string }} */ (event.properties)
        await once(turnedDown, permissionID, async () => {
          await tell('layerlint: errors may remain, since the repair needed a permission that nobody could give')
          await client.postSessionIdPermissionsPermissionId({ path: { id, permissionID }, body: { response: 'reject' } })
        })
      }
    },
    async dispose() {
      if (IS_RUN) await Promise.all(stopping.values())
    },
  }
}

/** @param {import('@opencode/plugin').Plugin.Context} opencode */
async function setup(opencode) {
  // OpenCode 1 calls this too, with less.
  if (!opencode.tool?.hook) return
  const { session, tool } = opencode
  const check = checker(opencode.location.directory, async (sessionID) => (await session.get({ sessionID })).parentID)

  await session.hook('context', async ({ sessionID, system }) => {
    const text = await check.brief(sessionID)
    if (text) system.push({ type: 'text', text })
  })
  await tool.hook('execute.before', ({ sessionID, tool, input }) => check.before(sessionID, { tool, input }))
  await tool.hook('execute.after', async (event) => {
    const { context: text } = await check.send('after', event.sessionID, { tool: event.tool, input: event.input })
    if (!text) return
    if (event.status !== 'completed') return void (await session.synthetic({ sessionID: event.sessionID, text }))
    const { content = [] } = event.result
    const parts = typeof content === 'string' ? [/** @type {const} */ ({ type: 'text', text: content })] : content
    event.result = { ...event.result, content: [...parts, { type: 'text', text }] }
  })
  await session.hook('experimental.idle', async ({ sessionID }) => {
    const { refuse, message } = await check.stop(sessionID)
    if (refuse) return void (await session.synthetic({ sessionID, text: refuse, description: message }))
    if (!message) return
    // Any message added before the session is idle starts another turn, whatever `resume` says.
    const notice = { sessionID, text: message, description: message, resume: false }
    session.wait({ sessionID }).then(() => session.synthetic(notice)).catch(() => {})
  })
}

export default { id: 'layerlint', server, setup }
