// Brings the page up to date in place, so that the focus, an open menu and a half-typed field stay.

/** @type {WeakMap<Node, Record<string, unknown>>} */
const GIVEN = new WeakMap();

/**
 * Sets an element's properties, and remembers those that no attribute shows.
 * @template {HTMLElement} Made
 * @param {Made} element
 * @param {Record<string, unknown>} properties `key` tells it from its siblings. With `isKept`, its contents are its own affair.
 */
export function give(element, properties) {
  GIVEN.set(element, properties);
  return Object.assign(element, properties);
}

/** @param {Node} node */
function keyOf(node) {
  const own = node instanceof Element ? node.id || GIVEN.get(node)?.key || node.querySelector("[id]")?.id : "";
  return `${node.nodeName} ${own ?? ""}`;
}

/**
 * A handler moves to the element that stays, so it must reach that through its event.
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return old;
  }
  const [before, given] = [GIVEN.get(old) ?? {}, GIVEN.get(fresh) ?? {}];
  if (given.isKept) return old;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    // The page's policy refuses a style that is set as an attribute.
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patch(old, [...fresh.childNodes]);
  for (const name of Object.keys({ ...before, ...given })) {
    const isStale = name.startsWith("on") || (name === "value" && name in given && Reflect.get(old, name) !== given.value);
    if (isStale) Reflect.set(old, name, given[name] ?? null);
  }
  GIVEN.set(old, given);
  return old;
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of parent.childNodes) {
    const key = keyOf(node);
    spare.get(key)?.push(node) ?? spare.set(key, [node]);
  }
  const next = wanted.map((fresh) => {
    const old = spare.get(keyOf(fresh))?.shift();
    return old ? update(old, fresh) : fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  next.forEach((node, place) => parent.childNodes[place] === node || parent.insertBefore(node, parent.childNodes[place] ?? null));
}
