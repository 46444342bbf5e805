// The side panel: the violations and imports behind whatever was chosen.

const PAGE_SIZE = 50

/** What the panel was opened from, where Escape goes back to. @type {HTMLElement | SVGElement | null} */
let chosen = null

/** @param {HTMLElement | SVGElement | null} source @param {string} title @param {Child[]} content */
function showDetails(source, title, content) {
  chosen?.classList.remove('chosen')
  chosen = source
  chosen?.classList.add('chosen')
  const panel = byId('details')
  panel.replaceChildren(html('div', {}, html('h2', {}, title), ...content))
  panel.scrollTop = 0
  if (source) panel.focus()
}

/**
 * A list that grows on demand, or nothing if there are no items.
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 */
function section(title, items, draw) {
  const list = html('ul')
  const grow = () => {
    const added = items.slice(list.children.length, list.children.length + PAGE_SIZE).map(draw)
    list.append(...added)
    more.textContent = `Show more (${(items.length - list.children.length).toLocaleString('en')} left)`
    more.hidden = list.children.length === items.length
    return added
  }
  const more = button({ class: 'action' }, () => fill(grow()[0], { tabindex: -1 }, []).focus())
  grow()
  const heading = html('h3', {}, `${title} `, html('span', { class: 'quiet' }, items.length.toLocaleString('en')))
  return items.length > 0 && html('section', {}, heading, list, more)
}

/** The worst first, and of those the direct ones, which often cause the chains. @param {Violation[]} violations */
function violationSection(violations) {
  const rank = (/** @type {Violation} */ one) => STATUSES.indexOf(one.status)
  const sorted = [...violations].sort((a, b) => rank(a) - rank(b) || a.finding.chain.length - b.finding.chain.length)
  return section('Violations', sorted, drawViolation)
}

/** @param {Violation} violation */
function drawViolation({ status, finding }) {
  const hops = (finding.chain.length > 0 ? finding.chain : [finding]).map(({ path, line }) => `${path}:${line}`)
  const stops = [...hops, ...(finding.target ? [finding.target] : [])]
  /** @type {(name: string, text: string | null | undefined) => Child} */
  const field = (name, text) => (text ? html('p', {}, html('b', {}, `${name}: `), ...prose(text)) : null)
  return html(
    'li',
    { class: `violation ${status}` },
    html('p', {}, html('span', { class: 'tally' }, status), ' ', html('span', { class: 'quiet' }, finding.rule)),
    html('p', {}, ...prose(finding.message)),
    html(
      'p',
      { class: 'chain' },
      ...stops.map((stop, index) => html('code', {}, ...breakable(index ? `→\u00a0${stop}` : stop))),
    ),
    field('Order', finding.order?.map((level) => level.join(' | ')).join(' > ')),
    field('Why', finding.why),
    field('Fix', finding.fix),
  )
}

/** @param {Import} one */
function drawImport({ from, to, line, kind, names }) {
  const remarks = [kind !== 'static' && `(${kind})`, names].filter(Boolean).join(' ')
  const ends = [`${data.nodes[from].name}:${line}`, `→\u00a0${data.nodes[to].name}`].map((end) =>
    html('p', {}, html('code', {}, ...breakable(end))),
  )
  return html('li', { class: 'import' }, ...ends, html('p', { class: 'quiet' }, remarks))
}

/** @param {Link} link @param {HTMLElement | SVGElement} source */
function showLink(link, source) {
  showDetails(source, `${link.from.name} → ${link.to.name}`, [
    !isUsed(link) && html('p', { class: 'quiet' }, 'No imports.'),
    violationSection(link.violations),
    section('Imports', link.imports, drawImport),
  ])
}

/** @param {Part} part @param {HTMLElement | SVGElement | null} source */
function showPart(part, source) {
  const [[within, outward], [inward]] = linksBetween([part], data.violations)
  showDetails(source, part.name, [
    html('p', { class: 'quiet' }, [sizeOf(part), part.about].filter(Boolean).join(' · ')),
    section(
      'Contents',
      [...(part.rest ?? [])].sort((a, b) => a.name.localeCompare(b.name)),
      (inner) =>
        html(
          'li',
          {},
          button({ class: 'link' }, () => enter(inner, byId('trail')), inner.name),
        ),
    ),
    violationSection([within, outward, inward].flatMap((link) => link.violations)),
    section('Imports', outward.imports, drawImport),
    section('Imported by', inward.imports, drawImport),
  ])
}

/** @param {View} view */
function showOverview(view) {
  const hint = 'Choose an arrow or a cell for the imports behind it, or a box to open it.'
  showDetails(null, view.name, [html('p', { class: 'quiet' }, hint), violationSection(view.violations)])
}

/** Every folder, with its slash, and every file. @returns {Part[]} */
function allPlaces() {
  /** @type {Map<string, Part>} */
  const places = new Map()
  data.nodes.forEach(({ name: path }, id) => {
    for (const name of [...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)), path]) {
      const place = places.get(name) ?? { name, nodes: [] }
      places.set(name, place)
      place.nodes.push(id)
    }
  })
  return [...places.values()]
}

/** @type {Part[] | undefined} */
let searchable

/** @param {string} query Words that must all be there. */
function showSearch(query) {
  const words = query.toLowerCase().split(/\s+/)
  const matches = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word))
  searchable ??= allPlaces().sort((a, b) => a.name.length - b.name.length)
  const drawPlace = (/** @type {Part} */ place) =>
    html(
      'li',
      {},
      button({ class: 'link' }, () => enter(place, byId('search'), 1), place.name),
    )
  const sections = [
    section(
      'Files and folders',
      searchable.filter(({ name }) => matches(name)),
      drawPlace,
    ),
    violationSection(
      data.violations.filter(({ finding }) => matches(`${finding.rule} ${finding.path} ${finding.message}`)),
    ),
    section(
      'Imports of this name',
      allImports.filter(({ names }) => matches(names)),
      drawImport,
    ),
  ]
  showDetails(
    null,
    `Search: ${query}`,
    sections.some(Boolean) ? sections : [html('p', { class: 'quiet' }, 'Nothing matches.')],
  )
}
