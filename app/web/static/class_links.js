// The links that an instructor hands out, and the address that they carry.

import { ask, button, capital, dialog, h, remembered, toast } from "./dom.js";

const isLocal = (url) => ["localhost", "127.0.0.1"].includes(new URL(url).hostname);
let chosen = remembered("address");

/** Where others could reach the class: at the server's own addresses, or as this page did. */
function candidates({ addresses }) {
  const here = new URL("..", location.href).href.slice(0, -1);
  const all = addresses.some(({ url }) => url === here) ? addresses : [...addresses, { url: here, about: "where you opened this page" }];
  const remote = all.filter(({ url }) => !isLocal(url));
  return remote.length ? remote : all.slice(0, 1);
}

function address(sheet) {
  const all = candidates(sheet);
  return all.length === 1 ? all[0].url : all.find(({ url }) => url === chosen)?.url;
}

function chooseAddress(sheet, then = () => {}) {
  dialog("", "Which address can the students reach?", (close) => [
    h("p.soft", "This machine has several. Choose the one on the classroom's network, and try a link from a student's device."),
    candidates(sheet).map(({ url, about }) => h("div.row",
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
function copy(sheet, what, write) {
  const done = () => toClipboard(write((link) => `${address(sheet)}/go/${link}`), what);
  if (address(sheet)) done();
  else chooseAddress(sheet, done);
}

export const copyLink = (sheet, link) => copy(sheet, "Link", (whole) => whole(link));

/** A line for each student: the name, any ID and email, the game, the side and the link. */
export function copyAllLinks(sheet) {
  const rows = sheet.games.flatMap(({ number, seats }) => Object.entries(seats).flatMap(([side, { cells, link }]) =>
    cells.map((student) => [...student, `Game ${number}`, capital(side), link])));
  const used = (_, column) => rows.some((row) => row[column]);
  copy(sheet, "Names and links", (whole) => rows.map((row) => [...row.slice(0, -1).filter(used), whole(row.at(-1))].join("\t")).join("\n"));
}

export const addressButton = (sheet) => candidates(sheet).length > 1 && button("", "Address…", () => chooseAddress(sheet));

export function drawLinks(wire, sheet) {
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
    button("", "Copy", () => copyLink(sheet, sheet.links[role]), { "aria-label": `Copy the ${role}'s link` }),
    button("", "Revoke", () => ask(`Revoke the ${role}'s link?`, "It stops working at once, and a new one is made.", "Revoke", () => revoke(role)), { "aria-label": `Revoke the ${role}'s link` })));
}
