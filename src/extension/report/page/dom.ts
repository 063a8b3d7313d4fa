type Child = Node | string | false | null | undefined;

/** This is the only way that text enters the page: as text nodes, never as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

export function span(className: string, ...children: Child[]): HTMLSpanElement {
  return element("span", { className }, ...children);
}

export function button(className: string, label: string, onclick: () => void): HTMLButtonElement {
  return element("button", { className, onclick }, label);
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child) => child instanceof Node || typeof child === "string"));
  return parent;
}

/** The content security policy forbids `style` attributes in markup, but not styles set from a script. */
export function styled<Target extends HTMLElement>(target: Target, style: Partial<CSSStyleDeclaration>): Target {
  Object.assign(target.style, style);
  return target;
}

export function percent(part: number, whole: number): string {
  return `${whole > 0 ? (100 * part) / whole : 0}%`;
}
