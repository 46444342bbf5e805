#!/usr/bin/env node
// Starts the native binary from the package that npm chose for this platform.
'use strict'

const { spawnSync } = require('node:child_process')

/**
 * Exit code 2 means "could not check"; Node's own 1 would mean "errors found".
 * @param {string} cause
 * @returns {never}
 */
function fail(cause) {
  console.error(`layerlint did not run: ${cause}`)
  process.exit(2)
}

/** @returns {string} */
function findBinary() {
  const name = `layerlint-bin-${process.platform}-${process.arch}`
  try {
    return require.resolve(`${name}/bin/layerlint${process.platform === 'win32' ? '.exe' : ''}`)
  } catch {
    fail(`${name} is not installed; install layerlint with its optional dependencies, or through cargo`)
  }
}

const { status, signal, error } = spawnSync(findBinary(), process.argv.slice(2), { stdio: 'inherit' })
process.exitCode = status ?? fail(error?.message ?? `it was ended by ${signal}`)
