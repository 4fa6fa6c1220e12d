// The proximity game's own parts of a page. ../parts.js says what each is.

import { h } from "../dom.js";
import { drawGeometry } from "./geometry.js";

export { drawPlot as drawSituation } from "./orbit.js";

export const isAlarming = (news) => /CONTACT|thrown|radar is on/.test(news);
export const isStriking = (line) => line.includes("CONTACT");

export const drawCalendar = ({ schedule, noun, geometry }) => [
  h("section.card.scroll", { id: "schedule", tabindex: 0, "aria-label": "Coming passes" }, drawSchedule(schedule, noun)),
  geometry && drawGeometry(geometry),
];

function drawSchedule({ now, rows }, noun) {
  const when = (index) => (index + 1 === now ? ".now" : index + 1 < (now ?? Infinity) ? ".past" : "");
  const long = rows[0][1].length > 8;
  return [h(`table.schedule${long ? ".long" : ""}`,
    h("thead", h("tr", h("th", "Turn"), rows[0][1].map((_, n) => h(`th${when(n)}`, { scope: "col" }, n + 1 === now && !long ? "now" : String(n + 1))))),
    h("tbody", rows.map(([name, turns, swept]) => h("tr", h("th", { scope: "row" }, name),
      turns.map((yes, n) => h(`td${when(n)}${swept[n] ? ".swept" : ""}`, { "aria-label": (yes ? "yes" : "no") + (swept[n] ? ", in a sweep" : "") }, yes ? "●" : "–")))))),
    rows.some(([, , swept]) => swept.length) && h("p.soft.small.key", `● a radar has a pass, or a ${noun} can look. `, h("span.swept", "Shaded"), ": a sweep covers it.")];
}
