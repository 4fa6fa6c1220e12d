// The links that an instructor hands out, and the address that they carry.

import { ask, button, dialog, h, remembered, toast } from "./dom.js";

const isLocal = (url) => ["localhost", "127.0.0.1"].includes(new URL(url).hostname);
let chosen = remembered("address");

/** Where others could reach the class: at the server's own addresses, or as this page did. */
function candidates({ addresses }) {
  const here = new URL("..", location.href).href.slice(0, -1);
  const all = addresses.some(({ url }) => url === here) ? addresses : [...addresses, { url: here, about: "where you opened this page" }];
  const remote = all.filter(({ url }) => !isLocal(url));
  return remote.length ? remote : all.slice(0, 1);
}

function address(data) {
  const all = candidates(data);
  return all.length === 1 ? all[0].url : all.find(({ url }) => url === chosen)?.url;
}

function chooseAddress(data, then = () => {}) {
  dialog("", "Which address can the students reach?", (close) => [
    h("p.soft", "This machine has several. Choose the one on the classroom's network, and try a link from a student's device."),
    candidates(data).map(({ url, about }) => h("div.row",
      button(url === chosen ? ".primary" : "", url, () => ((chosen = url), remembered("address", url), close(), then())), h("span.soft.small", about))),
    h("div.row", button("", "Cancel", close)),
  ]);
}

/** Over plain HTTP on a network, a browser has no clipboard API, but still copies a selection. */
function toClipboard(text, what) {
  const box = h("textarea.unseen", { readonly: true }, text), focused = document.activeElement;
  (document.querySelector("dialog[open]") ?? document.body).append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  focused?.focus({ preventScroll: true });
  if (copied) toast(`${what} copied.`);
  else dialog("", "Copy this", (close) => [h("textarea.link", { rows: 6, readonly: true, "aria-label": what }, text), button("", "Close", close)]);
}

/** `write` is given the function that makes a link whole. No address is ever guessed. */
function copy(data, what, write) {
  const done = () => toClipboard(write((link) => `${address(data)}/go/${link}`), what);
  if (address(data)) done();
  else chooseAddress(data, done);
}

export const copyLink = (data, link) => copy(data, "Link", (whole) => whole(link));

/** A line for each student: the name, any ID and email, the game, the side and the link. */
export function copyAllLinks(data) {
  const rows = data.games.flatMap(({ number, seats, labels }) => Object.entries(seats).flatMap(([side, seat]) =>
    [seat, ...seat.roles].flatMap(({ cells, link, title }) =>
      cells.map((student) => [...student, `Game ${number}`, title ? `${labels[side]}, ${title}` : labels[side], link]))));
  const used = (_, column) => rows.some((row) => row[column]);
  copy(data, "Names and links", (whole) => rows.map((row) => [...row.slice(0, -1).filter(used), whole(row.at(-1))].join("\t")).join("\n"));
}

export const addressButton = (data) => candidates(data).length > 1 && button("", "Address…", () => chooseAddress(data));

export function drawLinks(wire, data) {
  async function revoke(role) {
    const renewed = await wire.post(`/links/${role}/revoke`, {});
    if (renewed && role === "instructor") location.replace(renewed.link);
  }
  const about = {
    umpire: "Opens the console, which shows every game's secrets. Give it to nobody who is playing.",
    instructor: "Opens this page, which holds every link. Keep its address off the projector.",
  };
  return Object.entries(about).map(([role, text]) => h("div.row",
    h("div.grow", h("h2", `The ${role}'s link`), h("p.soft.small", text)),
    button("", "Copy", () => copyLink(data, data.links[role]), { "aria-label": `Copy the ${role}'s link` }),
    button("", "Revoke", () => ask(`Revoke the ${role}'s link?`, "It stops working at once, and a new one is made.", "Revoke", () => revoke(role)), { "aria-label": `Revoke the ${role}'s link` })));
}
