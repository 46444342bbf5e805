// Draws rows of boxes. An arrow that passes a row takes a lane beside the boxes: on the left if it
// points down, on the right if it points up.

const BOX = { height: 46, gap: 16, narrowest: 150, widest: 300 }
const ROW_GAP = 62
const LANE_GAP = 30
const LETTER_WIDTH = 7.6

/**
 * @typedef {{ x: number, y: number, width: number, row: number }} Frame `x` is its middle, `y` its top.
 * @typedef {{ link: Link, upper: Frame, lower: Frame, isUp: boolean, lane: number | null, start: number, end: number }} Route
 * @typedef {{ x: number, y: number }} Point
 */

/** @param {Arrangement} arrangement */
function drawPicture({ parts, links, rows, arrows }) {
  /** @type {Map<Part, Frame>} */
  const frames = new Map()
  rows.forEach((row, index) => {
    const width = Math.max(BOX.narrowest, BOX.widest / row.length)
    row.forEach((part, place) => {
      const x = (place - (row.length - 1) / 2) * (width + BOX.gap)
      frames.set(part, { x, y: index * (BOX.height + ROW_GAP), width, row: index })
    })
  })
  const frameOf = (/** @type {Part} */ part) => /** @type {Frame} */ (frames.get(part))
  const routes = arrows.map((link) => {
    const [from, to] = [frameOf(link.from), frameOf(link.to)]
    const isUp = to.row < from.row
    return /** @type {Route} */ ({ link, upper: isUp ? to : from, lower: isUp ? from : to, isUp, lane: null, start: 0, end: 0 })
  })
  assignLanes(routes, [...frames.values()])
  frames.forEach((frame) => assignPorts(routes, frame))

  /** @type {Point[]} */
  const labels = []
  const drawn = new Map(routes.map((route) => [route.link, drawArrow(route, labels)]))
  const picture = svg('svg', { role: 'group', 'aria-label': 'The boxes and the imports between them' })
  parts.forEach((part, index) => {
    const box = drawBox(part, frameOf(part), links[index][index].violations)
    const near = arrows.filter(({ from, to }) => from === part || to === part)
    for (const event of ['pointerenter', 'pointerleave']) {
      box.addEventListener(event, () => near.forEach((link) => drawn.get(link)?.classList.toggle('near', event === 'pointerenter')))
    }
    picture.append(box)
  })
  picture.append(...drawn.values())
  byId('drawing').replaceChildren(picture)
  const { x, y, width, height } = /** @type {SVGSVGElement} */ (picture).getBBox()
  const style = `width: 100%; max-width: ${width + 12}px; min-width: ${(width + 12) * 0.7}px`
  fill(picture, { viewBox: `${x - 6} ${y - 6} ${width + 12} ${height + 12}`, style }, [])
}

/** Shorter arrows get the inner lanes. @param {Route[]} routes @param {Frame[]} frames */
function assignLanes(routes, frames) {
  const span = (/** @type {Route} */ route) => route.lower.row - route.upper.row
  for (const route of routes.filter((one) => span(one) > 1).sort((a, b) => span(a) - span(b))) {
    const { upper, lower, isUp } = route
    const passed = frames.filter(({ row }) => upper.row < row && row < lower.row)
    const beside = routes.filter((other) => other.isUp === isUp && other.upper.row + 1 < lower.row && upper.row + 1 < other.lower.row)
    let distance = Math.max(...passed.map(({ x, width }) => x + width / 2)) + LANE_GAP
    while (beside.some(({ lane }) => lane !== null && Math.abs(Math.abs(lane) - distance) < LANE_GAP)) distance += LANE_GAP / 2
    route.lane = isUp ? distance : -distance
  }
}

/** Spreads the arrows along a box's top and bottom, in the order of where they go. @param {Route[]} routes @param {Frame} frame */
function assignPorts(routes, frame) {
  /** @type {{ route: Route, key: 'start' | 'end', toward: number, isOnTop: boolean }[]} */
  const ports = []
  for (const route of routes) {
    const { upper, lower, lane } = route
    if (upper === frame) ports.push({ route, key: 'start', toward: lane ?? lower.x, isOnTop: false })
    if (lower === frame) ports.push({ route, key: 'end', toward: lane ?? upper.x, isOnTop: upper.row < lower.row })
  }
  for (const isOnTop of [true, false]) {
    const side = ports.filter((port) => port.isOnTop === isOnTop).sort((a, b) => a.toward - b.toward)
    side.forEach(({ route, key }, index) => (route[key] = frame.x + frame.width * ((index + 1) / (side.length + 1) - 0.5)))
  }
}

/** The path of an arrow, and the places for its label, best first. @param {Route} route @returns {[string, Point[]]} */
function trace({ upper, lower, lane, start, end }) {
  const [top, bottom] = [upper.y + BOX.height, lower.y]
  if (upper.row === lower.row) {
    const depth = start < end ? 26 : 50
    return [`M${start},${top} C${start},${top + depth} ${end},${top + depth} ${end},${top}`, [{ x: (start + end) / 2, y: top + depth * 0.75 }]]
  }
  /** @type {(x1: number, y: number, x2: number) => string} */
  const bend = (x1, y, x2) => `C${x1},${y + ROW_GAP / 2} ${x2},${y + ROW_GAP / 2} ${x2},${y + ROW_GAP}`
  if (lane === null) {
    const along = (/** @type {number} */ t) => ({
      x: start + (end - start) * t * t * (3 - 2 * t),
      y: top + ROW_GAP * (1.5 * t * (1 - t) + t ** 3),
    })
    return [`M${start},${top} ${bend(start, top, end)}`, [0.5, 0.3, 0.7, 0.2, 0.8].map(along)]
  }
  const places = [0, -20, 20, -40, 40].map((offset) => ({ x: lane, y: (top + bottom) / 2 + offset }))
  return [`M${start},${top} ${bend(start, top, lane)} V${bottom - ROW_GAP} ${bend(lane, bottom - ROW_GAP, end)}`, places]
}

/** @param {Route} route @param {Point[]} labels Where the labels so far are. */
function drawArrow(route, labels) {
  const { link, upper, lower, isUp } = route
  const [path, places] = trace(route)
  const place = places.find(({ x, y }) => labels.every((other) => Math.abs(other.x - x) > 48 || Math.abs(other.y - y) > 18)) ?? places[0]
  labels.push(place)
  const [imports, faults] = [link.imports.length, link.violations.length]
  const text = [imports > 0 && brief(imports), faults > 0 && `✕${brief(faults)}`].filter(Boolean).join(' ')
  const width = text.length * 7 + 10
  const endsBelow = isUp || upper.row === lower.row
  const tip = `${isUp ? route.start : route.end},${endsBelow ? upper.y + BOX.height : lower.y}`
  const arrow = svg(
    'g',
    { class: `arrow ${worst(link.violations)} ${imports ? '' : 'indirect'}` },
    svg('path', { class: 'reach', d: path }),
    svg('path', { class: 'line', d: path, 'stroke-width': (faults ? 1.8 : 1) + Math.log10(imports + 1) * 0.4 }),
    svg('path', { class: 'head', d: `M${tip} l-5,${endsBelow ? 9 : -9} h10 z` }),
    svg('rect', { x: place.x - width / 2, y: place.y - 9, width, height: 18, rx: 9 }),
    svg('text', place, text),
  )
  return pressable(arrow, describeLink(link), () => showLink(link, arrow))
}

/** @param {Part} part @param {Frame} frame @param {Violation[]} inside */
function drawBox(part, { x, y, width }, inside) {
  /** @type {(text: string, room: number) => string} */
  const fit = (text, room) => {
    const letters = [...text]
    const half = Math.floor(room / 2) - 1
    return letters.length <= room ? text : `${letters.slice(0, half).join('')}…${letters.slice(-half).join('')}`
  }
  const facts = [sizeOf(part), part.closed && 'closed', ...tally(inside).map(({ text }) => text), part.about].filter(Boolean).join(' · ')
  const box = svg(
    'g',
    { class: `part ${worst(inside)} ${part.closed ? 'closed' : ''} ${part.nodes.length ? '' : 'empty'}` },
    svg('rect', { x: x - width / 2, y, width, height: BOX.height, rx: 7 }),
    svg('text', { x, y: y + 16, class: 'name' }, fit(part.name, (width - 12) / LETTER_WIDTH)),
    svg('text', { x, y: y + 33, class: 'quiet' }, fit(facts, (width - 12) / (LETTER_WIDTH * 0.8))),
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
