// Building pages. Text only ever becomes a text node, so nothing typed can become markup.

export const $ = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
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

const drawn = new WeakMap();

/** Redraw a part of the page if its data has changed, keeping the focus and the scroll. */
export function region(id, data, draw) {
  const element = $(id), state = JSON.stringify(data ?? null);
  if (drawn.get(element) === state) return;
  drawn.set(element, state);
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = element.querySelector(".listed")?.scrollTop;
  element.replaceChildren(...nodes(draw(data)));
  if (scrolled) element.querySelector(".listed")?.scrollTo(0, scrolled);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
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
export const sideTag = (side, label = capital(side)) => h(`span.tag.${side}`, label);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function signed(value, digits = 2) {
  const size = Math.abs(value).toFixed(digits);
  return `${value < 0 && Number(size) ? "−" : "+"}${size}`;
}

export const table = (selector, headings, rows) =>
  h("div.scroll", h(`table${selector}`,
    h("thead", h("tr", headings.map((heading) => h("th", { scope: "col" }, heading)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell)))))));

/** `draw` is given the function that closes the dialog. */
export function dialog(selector, title, draw) {
  const box = h(`dialog${selector}`, { "aria-label": title, onclose: () => box.remove() });
  box.append(h("div.stack", h("h2", title), draw(() => box.close())));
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
