// A matrix game's own parts of a page. ../parts.js says what each is.

import { h } from "../dom.js";

export const isStriking = (line) => line.includes("Now so:");

const gauge = (name, note, value, min, max) => h("div.gauge",
  h("p.row", h("b", name), h("span.push.number", `${value}`, h("span.soft.small", min ? ` (${min} to ${max})` : ` of ${max}`))),
  h("progress", { max: max - min, value: value - min, "aria-label": name }),
  note && h("p.soft.small", note));

export const drawSituation = ({ tracks, forces }) => tracks.length + forces.length > 0 && h("div.card.stack.tight",
  tracks.length > 0 && h("h2", "Tracks"),
  tracks.map(({ name, about, step, value, min, max }) => gauge(name, `${about} Step:\u00a0${step}.`, value, min, max)),
  forces.length > 0 && h("h2", "Forces"),
  forces.map(({ name, party, quality, left, strength }) => gauge(name, `${party}. Quality ${quality}.`, left, 0, strength)));
