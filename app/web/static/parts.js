// The parts of a page that a game may draw for itself, as any game has them.

import { h, lines, sideTag, toast } from "./dom.js";

const USUAL = {
  /** An SVG that is shown as an image runs no script, and loads nothing. */
  drawSituation: ({ picture, status = {} }, labels) => h("div.card.stack.tight",
    picture && h("img.picture", { src: `data:image/svg+xml,${encodeURIComponent(picture)}`, alt: "A picture of the situation" }),
    Object.entries(status).map(([side, told], _, all) => h("div", all.length > 1 && sideTag(side, labels[side]), lines(told)))),
  drawCalendar: () => null,
  isAlarming: () => false, // of a turn's news
  isStriking: () => false, // of a line in a log
};

const loaded = new Map();

/** With those of the game whose scripts and styles are in `folder`, if it has one. */
export function partsOf(folder) {
  if (!loaded.has(folder)) loaded.set(folder, folder ? load(folder) : USUAL);
  return loaded.get(folder);
}

async function load(folder) {
  const href = new URL(`${folder}/pages.css`, import.meta.url);
  const styled = new Promise((onload, onerror) => document.head.append(h("link", { rel: "stylesheet", href, onload, onerror })));
  try {
    const [own] = await Promise.all([import(`./${folder}/parts.js`), styled]);
    return { ...USUAL, ...own };
  } catch {
    toast("Part of this page did not load. Reload it.", true);
    return USUAL;
  }
}

export const drawLog = (log, { isStriking }) =>
  log.length
    ? h("dl.log", [...log].reverse().map(([turn, events]) => [h("dt", turn), h("dd", events.map((event) => h(isStriking(event) ? "p.striking" : "p", event)))]))
    : h("p.soft.small", "Nothing yet.");

export const drawStakes = (stakes) => stakes.length > 0 && [h("h2", "At stake"), h("div.small", lines(stakes))];
