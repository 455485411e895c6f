// Describes elements, and changes the document to match. Only what differs is touched, so a live refresh keeps
// focus, scroll positions, selections and typed text. Strings only ever become text nodes, never markup.

/** @typedef {{tag: string, props: Record<string, any>, children: Content[]}} Description */
/** @typedef {Description | Element | string | number | null | undefined | false | ContentList} Content */
/** @typedef {Array<Content>} ContentList */

const SVG = "http://www.w3.org/2000/svg";
/** Set on the object, since as attributes they would be only the initial state, or not text. */
const PROPERTIES = new Set(["value", "checked", "model"]);

/** @type {WeakMap<Node, Map<string, {node: Node, drawn: any}>>} */
const childrenOf = new WeakMap();

/**
 * `tag` may have classes, as in `span.badge`. In `props`, `key` names an item of a list that may be reordered,
 * `on…` are handlers, `style` is an object, and the rest are attributes.
 * @param {string} tag
 * @param {Record<string, any> | null} [props]
 * @param {...Content} children
 * @returns {Description}
 */
export function h(tag, props, ...children) {
  const [name, ...classes] = tag.split(".");
  if (props?.class) classes.push(props.class);
  return { tag: name, props: { ...props, class: classes.join(" ") || null }, children };
}

/**
 * @param {string} id Of an element that index.html has.
 * @returns {HTMLElement}
 */
export function fixedElement(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Element} parent
 * @param {Content} content
 */
export function render(parent, content) {
  const focused = document.activeElement;
  updateChildren(parent, content);
  // An element loses the focus when its list is reordered.
  if (focused !== document.activeElement && focused?.isConnected) {
    /** @type {HTMLElement} */ (focused).focus({ preventScroll: true });
  }
}

/**
 * Names each child by its key or its place. Absent children keep their place, so their siblings keep their names.
 * @param {any} content
 * @param {string} list
 * @param {number} index
 * @param {Map<string, any>} named
 * @returns {Map<string, any>}
 */
function nameChildren(content, list, index, named) {
  if (Array.isArray(content)) {
    content.forEach((child, place) => nameChildren(child, `${list}/${index}`, place, named));
  } else if (content !== null && content !== undefined && content !== false && content !== "") {
    const key = content.props?.key;
    named.set(`${list}/${key === undefined ? index : `#${key}`}:${content.tag ?? typeof content}`, content);
  }
  return named;
}

/**
 * @param {Element} parent
 * @param {Content} content
 */
function updateChildren(parent, content) {
  const wanted = nameChildren(content, "", 0, new Map());
  const children = childrenOf.get(parent) ?? new Map();
  childrenOf.set(parent, children);
  for (const [name, child] of children) {
    const successor = wanted.get(name);
    if (successor !== undefined && (!(successor instanceof Element) || successor === child.node)) continue;
    child.node.remove();
    children.delete(name);
  }
  let next = parent.firstChild;
  for (const [name, item] of wanted) {
    const child = children.get(name) ?? { node: createNode(item, parent), drawn: undefined };
    if (child.drawn !== item) updateNode(child.node, item, child.drawn);
    child.drawn = item;
    children.set(name, child);
    if (child.node === next) next = child.node.nextSibling;
    else parent.insertBefore(child.node, next);
  }
}

/**
 * @param {Description | Element | string | number} item
 * @param {Element} parent
 * @returns {Node}
 */
function createNode(item, parent) {
  if (item instanceof Element) return item;
  if (typeof item !== "object") return document.createTextNode("");
  const isSvg = item.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, item.tag) : document.createElement(item.tag);
}

/**
 * @param {any} node
 * @param {Description | Element | string | number} item
 * @param {Description | undefined} drawn
 */
function updateNode(node, item, drawn) {
  if (item instanceof Element) return;
  if (typeof item !== "object") {
    node.data = String(item);
    return;
  }
  // Children first, since a select takes only a value that it has an option for.
  if (item.children.length || drawn?.children.length) updateChildren(node, item.children);
  const before = drawn?.props ?? {};
  for (const name in { ...before, ...item.props }) {
    if (name !== "key" && item.props[name] !== before[name]) setProp(node, name, item.props[name], before[name]);
  }
}

/**
 * @param {any} element
 * @param {string} name
 * @param {any} value
 * @param {any} before
 */
function setProp(element, name, value, before) {
  if (name === "style") {
    for (const key in { ...before, ...value }) {
      if (value?.[key] !== before?.[key]) element.style.setProperty(key, value?.[key] ?? "");
    }
  } else if (name.startsWith("on") || PROPERTIES.has(name)) {
    if (element[name] !== value) element[name] = value ?? null;
  } else if (value === null || value === undefined || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : value);
  }
}
