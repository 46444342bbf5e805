// The data that layerlint wrote into the page, and the sums that views are made of.

/**
 * @typedef {'error' | 'warning' | 'baselined'} Status
 * @typedef {{ name: string, isPackage: boolean, imports: [number, number, string, string][] }} FileNode
 *   Each import is its target's index, its line, its kind and its names.
 * @typedef {{ from: number, to: number, line: number, kind: string, names: string }} Import
 * @typedef {{ rule: string, path: string, line: number, message: string, target: string | null, why: string | null,
 *   fix: string, order: string[][] | null, chain: { path: string, line: number }[] }} Finding
 * @typedef {{ from: number, to: number, status: Status, finding: Finding }} Violation
 * @typedef {{ name: string, nodes: number[], level?: number | null, about?: string | null, closed?: boolean,
 *   rest?: Part[] }} Part A box. `rest` holds the boxes that it stands in for.
 * @typedef {{ kind: 'layers' | 'rule' | 'folders' | 'files', name: string, folder: string, parts: Part[],
 *   violations: number[] }} Group
 * @typedef {{ kind: Group['kind'], name: string, parts: Part[], violations: Violation[] }} View
 * @typedef {{ from: Part, to: Part, imports: Import[], violations: Violation[] }} Link
 */

/** @type {{ title: string, files: number, nodes: FileNode[], violations: Violation[], groups: Group[] }} */
const data = JSON.parse(byId('data').textContent ?? '')

/** @type {Import[]} */
const allImports = data.nodes.flatMap((node, from) =>
  node.imports.map(([to, line, kind, names]) => ({ from, to, line, kind, names })),
)

/** Worst first. @type {Status[]} */
const STATUSES = ['error', 'warning', 'baselined']

/** @param {Violation[]} violations */
function tally(violations) {
  const numbers = STATUSES.map((status) => ({
    status,
    number: violations.filter((one) => one.status === status).length,
  }))
  return numbers
    .filter(({ number }) => number > 0)
    .map(({ status, number }) => ({ status, text: count(number, status) }))
}

/** @param {Violation[]} violations */
const worst = (violations) => tally(violations)[0]?.status ?? ''

/** @param {Violation[]} violations */
const badges = (violations) =>
  tally(violations).map(({ status, text }) => html('span', { class: `tally ${status}` }, text))

/** @param {Link} link */
function describeLink({ from, to, imports, violations }) {
  const amounts = [count(imports.length, 'import'), ...tally(violations).map(({ text }) => text)]
  return `${from.name} to ${to.name}: ${amounts.join(', ')}`
}

/** @param {Part} part */
const sizeOf = ({ nodes }) =>
  nodes.length === 1 && data.nodes[nodes[0]].isPackage ? 'package' : count(nodes.length, 'file')

/** @param {Group} group @returns {View} */
const viewOf = (group) => ({
  kind: group.kind,
  name: group.folder ? `${group.name} in ${group.folder}` : group.name,
  parts: group.kind === 'layers' ? group.parts : withoutCommonFolder(group.parts),
  violations: group.violations.map((index) => data.violations[index]),
})

/** The folder that holds all the paths, with its slash. @param {string[]} paths */
function commonFolder(paths) {
  let folder = (paths[0] ?? '').replace(/[^/]*\/?$/, '')
  for (const path of paths) while (!path.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, '')
  return folder
}

/** @param {Part[]} parts */
function withoutCommonFolder(parts) {
  const folder = parts.length > 1 ? commonFolder(parts.map((part) => part.name)) : ''
  return parts.map((part) => {
    const name = part.name.slice(folder.length)
    return { ...part, name: name === '*' ? `${folder.replace(/^.*\/(?=.)/, '')}*` : name }
  })
}

/** The folders and files in a box. @param {Part} part @returns {View} */
function viewInside(part) {
  const folder = commonFolder(part.nodes.map((id) => data.nodes[id].name))
  /** @type {Map<string, Part>} */
  const children = new Map()
  for (const id of part.nodes) {
    const name = data.nodes[id].name.slice(folder.length).replace(/\/.*/, '/')
    const child = children.get(name) ?? { name, nodes: [] }
    children.set(name, child)
    child.nodes.push(id)
  }
  return { kind: 'folders', name: part.name, parts: part.rest ?? [...children.values()], violations: data.violations }
}

/** The index of each node's part, or the number of parts for a node in none. @param {Part[]} parts */
function homesIn(parts) {
  const homes = new Int32Array(data.nodes.length).fill(parts.length)
  parts.forEach((part, index) => part.nodes.forEach((id) => (homes[id] = index)))
  return homes
}

/**
 * What passes from each part to each other. The last row and column are for everything else.
 * @param {Part[]} parts
 * @param {Violation[]} violations
 * @returns {Link[][]}
 */
function linksBetween(parts, violations) {
  const homes = homesIn(parts)
  const ends = [...parts, { name: 'elsewhere', nodes: [] }]
  /** @type {Link[][]} */
  const links = ends.map((from) => ends.map((to) => ({ from, to, imports: [], violations: [] })))
  /** @param {{ from: number, to: number }} ends */
  const linkOf = ({ from, to }) =>
    Math.min(homes[from], homes[to]) < parts.length ? links[homes[from]][homes[to]] : null
  for (const one of allImports) linkOf(one)?.imports.push(one)
  for (const one of violations) linkOf(one)?.violations.push(one)
  return links
}

/** @param {Link} link */
const isUsed = (link) => link.imports.length + link.violations.length > 0
