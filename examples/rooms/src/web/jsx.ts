/** The JSX factory. A page this small needs no framework. */
export function h(tag: string, props: object | null, ...children: h.Child[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), props)
  element.append(...children.flat())
  return element
}

export declare namespace h {
  type Child = string | Node | Node[]

  namespace JSX {
    type Element = HTMLElement
    type IntrinsicElements = {
      [Tag in keyof HTMLElementTagNameMap]: Partial<Omit<HTMLElementTagNameMap[Tag], 'children'>>
    }
  }
}
