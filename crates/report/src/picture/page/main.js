// Moves between views, and starts the page.

/** A group's view, then each box opened from it. @type {{ view: View, part?: Part }[]} */
let trail = []

function showTrail() {
  const { view, part } = trail[trail.length - 1]
  const steps = trail
    .slice(0, -1)
    .flatMap((step, index) => [button({ class: 'link' }, () => goBack(index + 1), step.view.name), ' › '])
  byId('trail').replaceChildren(...steps, view.name)
  const arrangement = arrange(view)
  const { arrows, arrowsLeftOut } = arrangement
  byId('note').textContent = [
    view.kind === 'layers' ? 'Top first: a layer may import those below it.' : '',
    view.kind === 'rule' ? 'The places that break this rule.' : '',
    arrowsLeftOut
      ? `The ${arrows.length} strongest of ${arrows.length + arrowsLeftOut} arrows are drawn; the matrix has them all.`
      : '',
    'The number on an arrow counts its imports.',
  ].join(' ')
  drawPicture(arrangement, view.kind === 'layers')
  drawMatrix(arrangement)
  byId('main').scrollTop = 0
  if (part) showPart(part, null)
  else showOverview(view)
}

/** @param {number} depth */
function goBack(depth) {
  trail = trail.slice(0, depth)
  showTrail()
  byId('trail').focus()
}

/**
 * Opens a box that holds several files, and shows the imports of any other.
 * @param {Part} part
 * @param {HTMLElement | SVGElement} source
 * @param {number} depth How much of the trail to keep.
 */
function enter(part, source, depth = trail.length) {
  if (part.nodes.length < 2) return showPart(part, source)
  trail = [...trail.slice(0, depth), { view: viewInside(part), part }]
  goBack(trail.length)
}

function drawGroups() {
  const headings = { layers: 'Layers', rule: 'Other violations', files: 'Code', folders: 'Code' }
  const buttons = data.groups.map((group, index) => {
    const show = (/** @type {HTMLElement} */ source) => {
      for (const other of buttons) other.setAttribute('aria-current', String(other === source))
      trail = [{ view: viewOf(group) }]
      showTrail()
    }
    const violations = group.violations.map((id) => data.violations[id])
    const entry = button(
      {},
      show,
      group.name,
      html('div', { class: 'quiet' }, ...breakable(group.folder)),
      html('div', {}, ...badges(violations)),
    )
    const heading = headings[group.kind]
    fill(byId('groups'), {}, [heading !== headings[data.groups[index - 1]?.kind] && html('h3', {}, heading), entry])
    return entry
  })
  buttons[0].click()
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle('dark', isDark)
  byId('theme').setAttribute('aria-pressed', String(isDark))
}

function start() {
  document.title = `${data.title} · layerlint`
  byId('title').textContent = data.title
  byId('summary').append(
    `${count(data.files, 'file')} · ${count(allImports.length, 'import')} \u2002`,
    ...badges(data.violations),
  )

  const prefersDark = matchMedia('(prefers-color-scheme: dark)')
  setTheme(prefersDark.matches)
  prefersDark.addEventListener('change', ({ matches }) => setTheme(matches))
  byId('theme').addEventListener('click', () => setTheme(!document.documentElement.classList.contains('dark')))

  const search = /** @type {HTMLInputElement} */ (byId('search'))
  const showResults = () => (search.value.trim() ? showSearch(search.value.trim()) : showTrail())
  search.addEventListener('input', showResults)
  document.addEventListener('keydown', (event) => {
    if (event.target === search) {
      if (event.key !== 'Enter') return
      showResults()
      byId('details').focus()
    } else if (event.key === '/') {
      event.preventDefault()
      search.select()
    } else if (event.key === 'Escape' && byId('details').contains(document.activeElement)) {
      ;(chosen ?? byId('trail')).focus()
    } else if (event.key === 'Escape' && trail.length > 1) {
      goBack(trail.length - 1)
    }
  })
  drawGroups()
}

start()
