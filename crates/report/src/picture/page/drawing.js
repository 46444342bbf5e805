// Draws rows of boxes, and the arrows between them.

/** Many boxes are drawn a line each, with no room for arrows between them. */
const SIZES = { roomy: { height: 48, gap: 64 }, sideBySide: { height: 48, gap: 110 }, compact: { height: 28, gap: 8 } }
const MOST_ROOMY = 5
const BOX = { gap: 16, narrowest: 160, widest: 340 }
const LETTER_WIDTH = 7.6

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ x: number, y: number, width: number, height: number, row: number, outer: number[] }} Frame
 *   `x` is its middle and `y` its top. `outer` has -1 if nothing is to its left, and 1 if nothing is to its right.
 * @typedef {{ link: Link, upper: Frame, lower: Frame, isUp: boolean, lane: number | null, start: number, end: number }} Route
 * @typedef {{ path: string, tip: Point, angle: number, places: Point[] }} Trace `places` are for the label, best first.
 * @typedef {Point & { width: number, height: number }} Label
 */

/** @param {Arrangement} arrangement @param {boolean} isDeclared */
function drawPicture({ parts, links, rows, arrows }, isDeclared) {
  const isCompact = !isDeclared && parts.length > MOST_ROOMY
  const { height, gap } = isCompact ? SIZES.compact : rows.length < parts.length ? SIZES.sideBySide : SIZES.roomy
  /** @type {Map<Part, Frame>} */
  const frames = new Map()
  rows.forEach((members, row) => {
    const width = Math.max(BOX.narrowest, BOX.widest / members.length)
    members.forEach((part, place) => {
      const x = (place - (members.length - 1) / 2) * (width + BOX.gap)
      const outer = [-1, 1].filter((side) => !members[place + side])
      frames.set(part, { x, y: row * (height + gap), width, height, row, outer })
    })
  })
  const frameOf = (/** @type {Part} */ part) => /** @type {Frame} */ (frames.get(part))
  const routes = arrows.map((link) => {
    const [from, to] = [frameOf(link.from), frameOf(link.to)]
    const isUp = to.row < from.row
    return /** @type {Route} */ ({
      link,
      upper: isUp ? to : from,
      lower: isUp ? from : to,
      isUp,
      lane: null,
      start: 0,
      end: 0,
    })
  })
  assignLanes(
    routes.filter((route) => isCompact || span(route) > 1),
    [...frames.values()],
  )
  frames.forEach((frame) => assignPorts(routes, frame))

  /** @type {Label[]} */
  const labels = []
  // Arrows share stretches, and the worst must be the one on top.
  const rank = (/** @type {Route} */ { link }) => [...STATUSES, ''].indexOf(worst(link.violations))
  routes.sort((a, b) => rank(b) - rank(a))
  const drawn = new Map(routes.map((route) => [route.link, drawArrow(route, labels)]))
  const picture = svg('svg', { role: 'group', 'aria-label': 'The boxes and the imports between them' })
  parts.forEach((part, index) => {
    const undrawn = [...links[index], links[parts.length][index]]
      .filter((link) => !drawn.has(link))
      .flatMap((link) => link.violations)
    const box = drawBox(part, frameOf(part), undrawn, isCompact)
    const near = arrows.filter(({ from, to }) => from === part || to === part)
    for (const event of ['pointerenter', 'pointerleave']) {
      box.addEventListener(event, () =>
        near.forEach((link) => drawn.get(link)?.classList.toggle('near', event === 'pointerenter')),
      )
    }
    picture.append(box)
  })
  picture.append(...drawn.values())
  byId('drawing').replaceChildren(picture)
  const area = /** @type {SVGSVGElement} */ (picture).getBBox()
  const style = `width: 100%; max-width: ${area.width + 12}px; min-width: ${(area.width + 12) * 0.7}px`
  fill(picture, { viewBox: `${area.x - 6} ${area.y - 6} ${area.width + 12} ${area.height + 12}`, style }, [])
}

/** @param {Link} link */
function labelOf({ imports, violations }) {
  if (violations.length === 0) return [brief(imports.length)]
  return [
    imports.length > 0 ? count(imports.length, 'import') : 'indirect',
    ...tally(violations).map(({ text }) => text),
  ]
}

/** @param {Route} route @param {Label[]} labels Those placed so far. */
function drawArrow(route, labels) {
  const { link } = route
  const { path, tip, angle, places } = trace(route)
  const lines = labelOf(link)
  const size = { width: Math.max(...lines.map((line) => line.length)) * 6.6 + 10, height: lines.length * 13 + 5 }
  /** @type {(place: Point, other: Label) => boolean} */
  const clears = ({ x, y }, other) =>
    2 * Math.abs(other.x - x) > size.width + other.width || 2 * Math.abs(other.y - y) > size.height + other.height
  const { x, y } = places.find((place) => labels.every((other) => clears(place, other))) ?? places[0]
  labels.push({ x, y, ...size })
  const weight = (link.violations.length ? 1.8 : 1) + Math.log10(link.imports.length + 1) * 0.4
  const arrow = svg(
    'g',
    { class: `arrow ${worst(link.violations)} ${link.imports.length ? '' : 'indirect'}` },
    svg('path', { class: 'reach', d: path }),
    svg('path', { class: 'line', d: path, 'stroke-width': weight }),
    svg('path', { class: 'head', d: 'M1,0 l-10,-5 v10 z', transform: `translate(${tip.x},${tip.y}) rotate(${angle})` }),
    svg('rect', { x: x - size.width / 2, y: y - size.height / 2, ...size, rx: 8 }),
    ...lines.map((line, index) => svg('text', { x, y: y + 13 * (index - (lines.length - 1) / 2) }, line)),
  )
  return pressable(arrow, describeLink(link), () => showLink(link, arrow))
}

/** @param {Part} part @param {Frame} frame @param {Violation[]} violations Those that no arrow shows. @param {boolean} isCompact */
function drawBox(part, { x, y, width, height }, violations, isCompact) {
  /** @type {(text: string, room: number) => string} */
  const fit = (text, room) => {
    const letters = [...text]
    const half = Math.max(1, Math.floor(room / 2) - 1)
    return letters.length <= room ? text : `${letters.slice(0, half).join('')}…${letters.slice(-half).join('')}`
  }
  const faults = tally(violations).map(({ text }) => text)
  const facts = [sizeOf(part), part.closed && 'closed', ...faults, part.about].filter(Boolean).join(' · ')
  const [room, aside] = [(width - 20) / LETTER_WIDTH, faults[0] ?? sizeOf(part)]
  const texts = isCompact
    ? [
        svg(
          'text',
          { x: x - width / 2 + 10, y: y + height / 2, class: 'name start' },
          fit(part.name, room - aside.length),
        ),
        svg('text', { x: x + width / 2 - 10, y: y + height / 2, class: 'quiet end' }, aside),
      ]
    : [
        svg('text', { x, y: y + 17, class: 'name' }, fit(part.name, room)),
        svg('text', { x, y: y + 34, class: 'quiet' }, fit(facts, room * 1.25)),
      ]
  const box = svg(
    'g',
    { class: `part ${worst(violations)} ${part.closed ? 'closed' : ''} ${part.nodes.length ? '' : 'empty'}` },
    svg('rect', { x: x - width / 2, y, width, height, rx: 7 }),
    ...texts,
  )
  return pressable(box, `${part.name}: ${facts}`, () => enter(part, box))
}

/** Makes a shape work as a button does. @param {SVGElement} shape @param {string} label @param {() => void} action */
function pressable(shape, label, action) {
  shape.addEventListener('click', action)
  shape.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' && event.key !== ' ') return
    event.preventDefault()
    action()
  })
  return fill(shape, { role: 'button', tabindex: 0, 'aria-label': label }, [svg('title', {}, label)])
}
