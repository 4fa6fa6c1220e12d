// The picture of the orbits, and a side's log. It is a schematic: ranges are not to scale.

import { h, svg } from "./dom.js";

const [WIDTH, HEIGHT, X, Y, EARTH, SHELL] = [600, 400, 300, 218, 58, 140];

function at(degrees, radius) {
  const angle = (degrees * Math.PI) / 180;
  return [X + radius * Math.cos(angle), Y + radius * Math.sin(angle)];
}

/** Lines of [text, class], centred on a point. */
const label = ([x, y], rows) =>
  rows.map(([text, kind], row) => svg("text", { x, y: y + 18 * (row - rows.length / 2) + 14, class: kind }, text));

function notes({ number, blind, target, track }) {
  return [
    [`SENTINEL-${number}`, "name"],
    target && ["Red's target", "hostile"],
    track && (track.contact ? [`CONTACT, turn ${track.turn}`, "alert"] : [`clear, turn ${track.turn}`]),
    blind && ["no line of sight"],
  ].filter(Boolean);
}

function sentinel(facts, angle) {
  const [x, y] = at(angle, SHELL), rows = notes(facts), radians = (angle * Math.PI) / 180;
  const clear = [x + 96 * Math.cos(radians), y + (30 + 9 * rows.length) * Math.sin(radians)];
  const high = y < Y - SHELL + 10 && rows.length > 2; // there is no room above for so many lines
  return [
    facts.target && svg("circle", { cx: x, cy: y, r: 27, class: "ring" }),
    facts.track?.contact && svg("circle", { cx: x, cy: y, r: 22, class: "ring contact" }),
    svg("path", {
      class: `sentinel${facts.blind ? " blind" : ""}`,
      transform: `translate(${x} ${y}) rotate(${angle + 90})`,
      d: "M-6-6h12v12h-12zM-18-4h9v8h-9zM9-4h9v8h-9zM-9 0h3M6 0h3",
    }),
    label(high ? [x + 98, y - 34] : clear, rows),
  ];
}

function vehicle({ name, range, sentinel: near }, index, angleOf, spacing) {
  const behind = { lurking: spacing / 2, shadowing: Math.min(30, spacing / 3), close: 12 }[range];
  const angle = angleOf(near ?? 1) - behind, [x, y] = at(angle, SHELL - 16 * index);
  const outside = range !== "close", rows = [[name, "hostile"], [range, "hostile"]];
  return [
    svg("path", { class: "vehicle", d: `M${x} ${y - 12}l11 20h-22z` }),
    label(at(angle - (outside ? 6 + 16 * index : 4), outside ? SHELL + 50 : SHELL - 42 - 22 * index), index ? rows.slice(0, 1) : rows),
  ];
}

function picture({ pass, sentinels, vehicles }) {
  const spacing = 360 / sentinels.length, angleOf = (number) => spacing * (number - 1) - 90;
  const spoken = [
    ...sentinels.map((facts) => notes(facts).map(([text]) => text).join(", ")),
    ...vehicles.map(({ name, range, sentinel: near }) => `${name} is ${range}${near ? ` at SENTINEL-${near}` : ""}`),
  ];
  return svg("svg", { class: "orbit", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": spoken.join(". ") },
    Array.from({ length: 46 }, (_, n) => svg("circle", { class: "star", cx: (n * n * 37 + 19) % WIDTH, cy: (n * 151 + 7) % HEIGHT, r: 0.6 + (n % 3) * 0.3 })),
    pass && svg("path", { class: "beam", d: `M${at(90, EARTH)}L${at(104, SHELL + 10)}A${SHELL} ${SHELL} 0 0 0 ${at(76, SHELL + 10)}z` }),
    svg("circle", { class: "shell", cx: X, cy: Y, r: SHELL }),
    svg("circle", { class: "earth", cx: X, cy: Y, r: EARTH }),
    [[20, EARTH], [44, EARTH], [EARTH, 26]].map(([rx, ry]) => svg("ellipse", { class: "grid", cx: X, cy: Y, rx, ry })),
    label([X, Y], pass ? [["Radar pass", "alert"], ["this turn", "alert"]] : [["No radar", "name"], ["pass", "name"]]),
    sentinels.map((facts) => sentinel(facts, angleOf(facts.number))),
    vehicles.map((facts, index) => vehicle(facts, index, angleOf, spacing)));
}

function budget({ side, name, left, start }) {
  const pips = Math.max(left, start);
  return h(`div.budget.${side}`, h("span", name), h("b", String(left)),
    pips <= 16 && h("span.pips", { "aria-hidden": "true" }, Array.from({ length: pips }, (_, n) => h(n < left ? "i.full" : "i"))));
}

export const drawPlot = (plot) => [picture(plot), h("div.budgets", plot.budgets.map(budget))];

export const drawLog = (log) =>
  log.length
    ? h("dl.log", [...log].reverse().map(([turn, events]) => [
        h("dt", turn), h("dd", events.map((event) => h(event.includes("CONTACT") ? "p.contact" : "p", event)))]))
    : h("p.soft.small", "Nothing yet.");
