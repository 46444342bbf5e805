// Prints the dependency-cruiser config at the given path as JSON, on the last line.
import process from 'node:process'
import { pathToFileURL } from 'node:url'

/**
 * @param {string} _key
 * @param {unknown} value
 * @returns {unknown}
 */
function withRegexesAsText(_key, value) {
  return value instanceof RegExp ? value.source : value
}

/** @type {{ default?: unknown }} */
const loaded = await import(pathToFileURL(process.argv[1]).href)
const config = await (typeof loaded.default === 'function' ? loaded.default() : loaded.default)
process.stdout.write(`\n${JSON.stringify(config ?? null, withRegexesAsText)}\n`, () => process.exit(0))
