// Building pages. Text only ever becomes a text node, so nothing typed can become markup.

export const $ = (id) => document.getElementById(id);

const handled = new WeakMap(); // the names of each element's handlers

function filled(element, attributes, children) {
  handled.set(element, Object.keys(attributes ?? {}).filter((name) => name.startsWith("on")));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

const nodes = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

/** h("p.note.warn", {role: "status"}, "text", child). The attributes may be left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return filled(element, rest[0]?.constructor === Object ? rest.shift() : null, rest);
}

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ""}`;

/**
 * Make an element's children like `children`, changing only what differs. So the focus, the scroll,
 * a selection and an open fold all stay. A child with another `data-key` is another element, and
 * one with `data-keep` is left just as its reader has it.
 */
export function patch(parent, children) {
  const spare = new Map();
  for (const node of parent.childNodes) spare.get(identity(node))?.push(node) ?? spare.set(identity(node), [node]);
  const pairs = nodes(children).map((child) => (child instanceof Node ? child : new Text(child)))
    .map((fresh) => [spare.get(identity(fresh))?.shift(), fresh]);
  for (const stale of [...spare.values()].flat()) stale.remove();
  let next = parent.firstChild;
  for (const [old, fresh] of pairs) {
    if (old) mend(old, fresh);
    if (old && old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
  }
}

function mend(old, fresh) {
  if (old instanceof Text) return old.data === fresh.data || (old.data = fresh.data);
  if (old.hasAttribute("data-keep")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of [...(handled.get(old) ?? []), ...handled.get(fresh)]) old[name] = fresh[name];
  handled.set(old, handled.get(fresh));
  patch(old, [...fresh.childNodes]);
}

const drawn = new WeakMap();

/** Bring a part of the page up to date, if its data has changed. */
export function region(id, data, draw) {
  const element = $(id), state = JSON.stringify(data ?? null);
  if (drawn.get(element) === state) return;
  drawn.set(element, state);
  patch(element, draw(data));
}

/** The second click of a double click does nothing, even if the page was redrawn between them. */
export function button(selector, label, action, attributes = {}) {
  const onclick = (event) => event.detail < 2 && action(event);
  return h(`button${selector}`, { type: "button", "data-key": label, onclick, ...attributes }, label);
}

export const field = (label, control) => h("label.field", h("span", label), control);
export const check = (label, input) => h("label.check", input, label);
export const options = (pairs, chosen) =>
  pairs.map(([value, label]) => h("option", { value: String(value), selected: value === chosen }, label));
export const select = (pairs, chosen, attributes = {}) => h("select", attributes, options(pairs, chosen));
export const lines = (texts) => texts.map((text) => h("p", text));
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
/** Only the sides of a game for two have colours. */
export const colourOf = (side) => (["blue", "red"].includes(side) ? side : "");
export const sideTag = (side, label) => h(`span.tag.side.${colourOf(side)}`, label);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function signed(value, digits = 2) {
  const size = Math.abs(value).toFixed(digits);
  return `${value < 0 && Number(size) ? "−" : "+"}${size}`;
}

/** On a phone each row is a card, whose cells are named by their headings. `keys` tell rows apart. */
export const table = (selector, headings, rows, keys = []) =>
  h(`table.stacked${selector}`,
    h("thead", h("tr", headings.map((heading) => (heading ? h("th", { scope: "col" }, heading) : h("td"))))),
    h("tbody", rows.map((cells, row) =>
      h("tr", { "data-key": keys[row] }, cells.map((cell, column) => h("td", { "data-label": headings[column] || null }, cell))))));

/** A list that scrolls, and that the keyboard can reach. */
export const listed = (label, ...children) => h("div.listed", { tabindex: 0, role: "group", "aria-label": label }, children);

/** `draw` is given the function that closes the dialog. It opens at its title, however long it is. */
export function dialog(selector, title, draw) {
  const box = h(`dialog${selector}`, { "aria-label": title, onclose: () => box.remove() });
  box.append(h("div.stack", h("h2", { tabindex: -1, autofocus: true }, title), draw(() => box.close())));
  document.body.append(box);
  box.showModal();
}

export function ask(title, detail, verb, action) {
  dialog(".narrow", title, (close) => [
    h("p", detail),
    h("div.row", button("", "Cancel", close), button(".primary", verb, () => (close(), action()))),
  ]);
}

export function toast(message, bad = false) {
  $("toast")?.remove();
  const note = h(`div${bad ? ".bad" : ""}`, { id: "toast", role: "alert" }, message);
  (document.querySelector("dialog[open]") ?? document.body).append(note);
  setTimeout(() => note.remove(), bad ? 8000 : 3000);
}

/** What this browser remembers. A locked-down one may refuse, and then it simply forgets. */
export function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** A side's facts, in groups with titles. */
export const drawFacts = (groups) =>
  groups.map(([title, facts]) => h("div.stack.tight.facts", h("p.eyebrow", title), h("ul", facts.map((fact) => h("li", fact)))));
