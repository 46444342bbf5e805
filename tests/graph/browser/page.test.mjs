// The page of `graph --format html`, used as a reader would.

import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { AWKWARD, EXAMPLE, UPSIDE_DOWN } from './support.mjs'
import { assertDeclaredOrder, awkwardRepository, layerlint, open, repository } from './support.mjs'

/** @typedef {import('playwright-core').Page} Page */

/** @param {string} root */
const pageOf = (root, flags = '') => layerlint(root, `graph --format html${flags}`)
/** @type {(page: Page, area: string, name: string | RegExp) => Promise<void>} */
const choose = (page, area, name) => page.locator(area).getByRole('button', { name }).click()
/** @param {Page} page */
const details = (page) => page.locator('#details').innerText()
/** @param {Page} page */
const boxes = (page) => page.locator('.part .name').allTextContents()
/** @param {Page} page */
const focused = async (page) => (await page.locator(':focus').getAttribute('aria-label')) ?? ''

test('an arrow and a cell lead to their imports, and a violation has its fix', async (t) => {
  const page = await open(t, pageOf(EXAMPLE))
  assert.deepEqual(await boxes(page), ['start', 'api', 'store', 'rules', 'base'])
  await page.locator('.arrow.error text').last().click()
  const fromArrow = await details(page)
  assert.match(fromArrow, /^store → api.*src\/server\/db\.ts:\d+.*Fix: .*MAX_GUESTS.*Imports 1/s)
  await choose(page, '#matrix', 'api to store')
  assert.match(await details(page), /^api → store\s+Imports.*→\ssrc\/server\/db\.ts/s)
  await choose(page, '#matrix', 'store to api')
  assert.equal(await details(page), fromArrow)
  await choose(page, 'nav', 'web-not-server')
  assert.match(await details(page), /BookingForm\.tsx:\d+\s+→\ssrc\/index\.ts.*Why: Server code.*Fix: Get rooms/s)
})

test('the arrows have the numbers of the JSON', async (t) => {
  const page = await open(t, pageOf(EXAMPLE))
  /** @type {{ groups: { edges: { imports: number, errors: number }[] }[] }} */
  const { groups } = JSON.parse(layerlint(EXAMPLE, 'graph --format json'))
  assert.equal(groups.length, 4)
  for (const [index, { edges }] of groups.entries()) {
    await page.locator('nav button').nth(index).click()
    const expected = edges.flatMap(({ imports, errors }) =>
      errors ? [imports ? `${imports} import` : 'indirect', `${errors} error`] : [`${imports}`],
    )
    assert.deepEqual((await page.locator('.arrow text').allTextContents()).sort(), expected.sort())
  }
})

test('layers keep their order, and baselined violations are told from new ones', async (t) => {
  const root = repository(UPSIDE_DOWN)
  layerlint(root, 'baseline')
  writeFileSync(join(root, 'gate.py'), 'import right, top')
  const page = await open(t, pageOf(root))
  const top = async (/** @type {string} */ name) =>
    (await page.locator('.part', { hasText: name }).boundingBox())?.y ?? NaN
  await assertDeclaredOrder(top)
  assert.equal(await top('left'), await top('right'))
  assert.deepEqual([await page.locator('.arrow.error').count(), await page.locator('.arrow.baselined').count()], [1, 6])
})

test('a large folder opens a part at a time, and a long list grows on demand', async (t) => {
  const plugins = Array.from({ length: 60 }, (_, index) => [`plugins/p${index}/main.py`, 'import core.api'])
  const page = await open(t, pageOf(repository({ 'core/api.py': '', ...Object.fromEntries(plugins) })))
  assert.deepEqual(await boxes(page), ['plugins/', 'core/'])
  await choose(page, '#matrix', 'plugins/ to core/: 60 imports')
  assert.equal(await page.locator('.import').count(), 50)
  await choose(page, '#details', '10 left')
  assert.equal(await page.locator('.import').count(), 60)
  await choose(page, '#drawing', 'plugins/: 60 files')
  assert.equal((await boxes(page)).length, 18)
  await choose(page, '#drawing', '43 more: 43 files')
  assert.ok((await boxes(page)).includes('26 more'))
  await choose(page, '#details', 'p59/')
  assert.match(await details(page), /Imports 1\s+plugins\/p59\/main\.py:1/)
  await choose(page, '#trail', 'folders')
  assert.deepEqual(await boxes(page), ['plugins/', 'core/'])
})

test('search finds files, imported names and violations', async (t) => {
  const page = await open(t, pageOf(EXAMPLE))
  const search = page.getByRole('searchbox')
  await search.fill('max_guests')
  assert.match(await details(page), /Imports of this name.*src\/server\/db\.ts/s)
  await search.fill('without-io')
  assert.match(await details(page), /Violations 1.*sqlite3/s)
  await search.fill('no such thing')
  assert.match(await details(page), /Nothing matches/)
  await search.fill('server db')
  await choose(page, '#details', 'src/server/db.ts')
  assert.match(await details(page), /^src\/server\/db\.ts.*Imports.*Imported by/s)
})

test('the keyboard reaches boxes, arrows, cells and the search', async (t) => {
  const page = await open(t, pageOf(EXAMPLE))
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const tabTo = async (/** @type {string} */ selector) => {
    for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 50, `Tab never reaches ${selector}`)
      await press('Tab')
    }
  }
  await tabTo('.arrow.error')
  await press('Enter')
  assert.match(await details(page), /^store → api/)
  await press('Escape')
  assert.equal(await focused(page), 'store to api: 1 import, 1 error')
  await tabTo('#matrix button')
  await press('ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter')
  assert.match(await details(page), /^api → store/)
  await press('/', 'd', 'b', 'Enter', 'Tab', 'Enter')
  assert.match(await details(page), /^src\/server\/db\.ts/)
  await page.locator('#trail').focus()
  await tabTo('.part[aria-label^="api"]')
  await press('Space')
  assert.deepEqual(await boxes(page), ['app.ts', 'routes/'])
  await press('Escape')
  assert.equal((await boxes(page)).length, 5)
})

test("the theme starts as the system's and can be switched", async (t) => {
  const page = await open(t, pageOf(EXAMPLE), { colorScheme: 'dark' })
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
  assert.equal(await background(), 'rgb(17, 21, 27)')
  await choose(page, 'header', 'Dark theme')
  assert.equal(await background(), 'rgb(255, 255, 255)')
})

test('names and rule text stay text', async (t) => {
  const { root, paths } = awkwardRepository()
  const page = await open(t, pageOf(root))
  assert.deepEqual(await boxes(page), AWKWARD)
  const text = await details(page)
  for (const piece of [`Fix: ${AWKWARD[0]}`, AWKWARD.join(' > '), ...paths.slice(1)])
    assert.ok(text.includes(piece), `${piece} is not in ${text}`)
  const files = await open(t, pageOf(root, ' --files'))
  assert.deepEqual(
    (await files.locator('tbody th').allTextContents()).filter((name) => !name.endsWith('plain.py')).sort(),
    paths,
  )
})
