// Graphviz and Mermaid draw what layerlint writes.

import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { AWKWARD, EXAMPLE, ROOT, UPSIDE_DOWN } from './support.mjs'
import { assertDeclaredOrder, awkwardRepository, layerlint, open, repository } from './support.mjs'

/** @typedef {(test: import('node:test').TestContext, root: string, flags?: string) => Promise<import('playwright-core').Page>} Draw */

/** @type {Draw} */
const graphviz = (test, root, flags = '') =>
  open(
    test,
    `<meta charset="utf-8">${execFileSync('dot', ['-Tsvg'], { input: layerlint(root, `graph --format dot${flags}`) })}`,
  )

/** @type {(library: string) => Draw} */
const mermaid =
  (library) =>
  async (test, root, flags = '') => {
    const page = await open(test, '<meta charset="utf-8"><pre class="mermaid"></pre>')
    await page.addScriptTag({ path: createRequire(import.meta.url).resolve(`${library}/dist/mermaid.min.js`) })
    const chart = JSON.stringify(layerlint(root, `graph --format mermaid${flags}`))
    await page.evaluate(`mermaid.render('chart', ${chart}).then(({ svg }) => { document.body.innerHTML = svg })`)
    return page
  }

/** Mermaid wraps labels where it likes, so spaces are not compared. @param {string[]} labels */
const squeezed = (labels) =>
  labels
    .map((label) => label.replace(/\s/g, ''))
    .filter(Boolean)
    .sort()

/** @param {import('playwright-core').Page} page @param {string} selector */
const texts = async (page, selector) => squeezed(await page.locator(selector).allTextContents())

// Mermaid 11 has another layout and another renderer, and sites that show Markdown may still use it.
const TOOLS = [
  {
    tool: 'Graphviz',
    draw: graphviz,
    boxes: '.node text',
    titles: '.cluster text',
    labels: '.edge text',
    lines: '.edge path',
  },
  {
    tool: 'Mermaid',
    draw: mermaid('mermaid'),
    boxes: '.node text',
    titles: '.cluster-label',
    labels: '.edgeLabel text',
    lines: '.edge path',
  },
  {
    tool: 'Mermaid 11',
    draw: mermaid('mermaid-11'),
    boxes: '.node .nodeLabel',
    titles: '.cluster-label',
    labels: 'span.edgeLabel',
    lines: '.flowchart-link',
  },
]

for (const { tool, draw, boxes, titles, labels, lines } of TOOLS) {
  test(`${tool} draws the example with its four violations in red`, async (t) => {
    const page = await draw(t, EXAMPLE)
    const strokes = await page.locator(lines).evaluateAll((all) => all.map((line) => getComputedStyle(line).stroke))
    assert.equal(strokes.filter((stroke) => stroke === 'rgb(229, 50, 59)').length, 4)
    const faulty = (await texts(page, labels)).filter((label) => label.includes('error'))
    assert.deepEqual(faulty, squeezed(['1 (1 error)', '1 (1 error)', '1 (1 error)', 'indirect (1 error)']))
  })

  test(`${tool} keeps the declared order against the imports`, async (t) => {
    const page = await draw(t, repository(UPSIDE_DOWN))
    await assertDeclaredOrder(async (name) => (await page.locator(boxes, { hasText: name }).boundingBox())?.y ?? NaN)
  })

  test(`${tool} shows names as they are written`, async (t) => {
    const { root, paths } = awkwardRepository()
    const page = await draw(t, root)
    assert.deepEqual(await texts(page, boxes), squeezed(AWKWARD))
    assert.deepEqual(await texts(page, titles), squeezed([AWKWARD[0]]))
    const files = await texts(await draw(t, root, ' --files'), boxes)
    assert.deepEqual(
      files.filter((name) => !name.endsWith('plain.py')),
      squeezed(paths),
    )
  })
}

test("the README's picture is that of the example", async (t) => {
  const kept = await open(t, readFileSync(join(ROOT, 'docs/graph.svg'), 'utf8'))
  assert.deepEqual(await texts(kept, 'text'), await texts(await graphviz(t, EXAMPLE), 'text'))
})
