// The picture of the orbits. It is a schematic: ranges are not to scale.

import { h, svg } from "../dom.js";

const [WIDTH, HEIGHT, X, Y, EARTH, SHELL] = [600, 414, 300, 218, 58, 140];
const LURKING = [70, 52];
const LETTERS = 14; // in a line of a name
const [WIDEST, HALF_LABEL, HALF_LINE] = [118, 62, 10];

function at(degrees, radius) {
  const angle = (degrees * Math.PI) / 180;
  return [X + radius * Math.cos(angle), Y + radius * Math.sin(angle)];
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `650 14px ${getComputedStyle(document.body).fontFamily}`; // that of a long name
const widthOf = (text) => ruler.measureText(text).width;
const squeezed = (text) => widthOf(text) > WIDEST && { textLength: WIDEST, lengthAdjust: "spacingAndGlyphs" };

/** Lines of [text, class, attributes], centred on a point. */
const label = ([x, y], rows) =>
  rows.map(([text, kind, more], row) => svg("text", { x, y, dy: `${1.2 * (row - rows.length / 2) + 0.93}em`, class: kind, ...more }, text));

/** A name in up to three lines. What does not fit is cut from the middle, since a number often ends it. */
function wrapped(name) {
  const rows = [];
  for (const word of name.split(" ").flatMap((each) => each.match(new RegExp(`.{1,${LETTERS}}`, "gu")) ?? [])) {
    if (rows.length && `${rows.at(-1)} ${word}`.length <= LETTERS) rows.push(`${rows.pop()} ${word}`);
    else rows.push(word);
  }
  return rows.length > 3 ? [rows[0], `${rows[1].slice(0, LETTERS - 1)}…`, rows.at(-1)] : rows;
}

function notes({ blind, target, track }, red) {
  return [
    target && [red.length > 6 ? "the target" : `${red}'s target`, "hostile"],
    track && (track.contact ? [`CONTACT, turn ${track.turn}`, "alert"] : [`clear, turn ${track.turn}`]),
    blind && ["no line of sight"],
  ].filter(Boolean);
}

/** The nearest point at which a label of so many lines is all in the picture. */
const inside = ([x, y], rows) =>
  [Math.min(Math.max(x, HALF_LABEL), WIDTH - HALF_LABEL), Math.min(Math.max(y, HALF_LINE * rows), HEIGHT - HALF_LINE * rows)];

function sentinel(facts, angle, red) {
  const [x, y] = at(angle, SHELL), radians = (angle * Math.PI) / 180, kind = widthOf(facts.name) > 96 ? "name long" : "name";
  const rows = [...wrapped(facts.name).map((text) => [text, kind, squeezed(text)]), ...notes(facts, red)];
  const clear = [x + 108 * Math.cos(radians), y + (30 + 9 * rows.length) * Math.sin(radians)];
  const high = y < Y - SHELL + 10 && rows.length > 2; // there is no room above for so many lines
  const low = y > Y + SHELL - 10;
  return [
    facts.target && svg("circle", { cx: x, cy: y, r: 27, class: "ring" }),
    facts.track?.contact && svg("circle", { cx: x, cy: y, r: 22, class: "ring contact" }),
    svg("path", {
      class: `sentinel${facts.blind ? " blind" : ""}`,
      transform: `translate(${x} ${y}) rotate(${angle + 90})`,
      d: "M-6-6h12v12h-12zM-18-4h9v8h-9zM9-4h9v8h-9zM-9 0h3M6 0h3",
    }),
    label(inside(high ? [x + 102, y - 34] : low ? [x + 102, y + 12] : clear, rows.length), rows),
  ];
}

function vehicle({ name, range, sentinel: near }, angleOf, spacing) {
  const behind = { lurking: spacing / 2, shadowing: Math.min(30, spacing / 3), close: 12 }[range];
  const angle = angleOf(near ?? 1) - behind, [x, y] = at(angle, SHELL);
  const outside = range !== "close", rows = [[name, "hostile"], [range, "hostile"]];
  return [
    svg("path", { class: "vehicle", d: `M${x} ${y - 12}l11 20h-22z` }),
    label(at(angle - (outside ? 6 : 4), outside ? SHELL + 50 : SHELL - 42), rows),
  ];
}

/** One of several vehicles: a disc with its mark, inside the shell. A name would not fit. */
function teammate(facts, vehicles, angleOf) {
  const { mark, range, sentinel: near } = facts, alike = vehicles.filter((each) => each.range === range && each.sentinel === near);
  const offset = 25 * (alike.indexOf(facts) - (alike.length - 1) / 2), radius = SHELL - (range === "close" ? 20 : 44);
  const [x, y] = near ? at(angleOf(near) + (offset / radius) * (180 / Math.PI), radius) : [LURKING[0] + offset, LURKING[1]];
  return svg("g", { class: `teammate ${range}` }, svg("circle", { cx: x, cy: y, r: 11.5 }), svg("text", { x, y: y + 5 }, mark));
}

function team(vehicles, angleOf) {
  return [
    vehicles.some(({ range }) => range === "lurking") && label([LURKING[0], LURKING[1] - 28], [["lurking", "hostile"]]),
    vehicles.map((facts) => teammate(facts, vehicles, angleOf)),
  ];
}

const beam = (angle, width) =>
  svg("path", { class: "beam", d: `M${at(angle, EARTH)}L${at(angle + width, SHELL + 10)}A${SHELL} ${SHELL} 0 0 0 ${at(angle - width, SHELL + 10)}z` });

const whereIs = ({ range, sentinel: near }, sentinels) => (near ? `${range === "close" ? "close to" : range} ${sentinels[near - 1].name}` : range);

function picture({ red, pass, sentinels, vehicles }) {
  const swept = sentinels.filter((facts) => facts.swept);
  const spacing = 360 / sentinels.length, angleOf = (number) => spacing * (number - 1) - 90;
  const spoken = [
    ...sentinels.map((facts) => [facts.name, ...notes(facts, red).map(([text]) => text), ...(facts.swept ? ["in a sweep"] : [])].join(", ")),
    ...vehicles.map((facts) => `${facts.name} is ${whereIs(facts, sentinels)}`),
  ];
  return svg("svg", { class: "orbit", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": spoken.join(". ") },
    Array.from({ length: 46 }, (_, n) => svg("circle", { class: "star", cx: (n * n * 37 + 19) % WIDTH, cy: (n * 151 + 7) % HEIGHT, r: 0.6 + (n % 3) * 0.3 })),
    swept.length ? swept.map(({ number }) => beam(angleOf(number), Math.min(14, spacing / 3))) : pass && beam(90, 14),
    svg("circle", { class: "shell", cx: X, cy: Y, r: SHELL }),
    svg("circle", { class: "earth", cx: X, cy: Y, r: EARTH }),
    [[20, EARTH], [44, EARTH], [EARTH, 26]].map(([rx, ry]) => svg("ellipse", { class: "grid", cx: X, cy: Y, rx, ry })),
    label([X, Y], pass ? [["Radar pass", "alert"], ["this turn", "alert"]] : [["No radar", "name"], ["pass", "name"]]),
    sentinels.map((facts) => sentinel(facts, angleOf(facts.number), red)),
    vehicles.length > 1 ? team(vehicles, angleOf) : vehicles.map((facts) => vehicle(facts, angleOf, spacing)));
}

function budget({ side, name, left, start }) {
  const pips = Math.max(left, start);
  return h(`div.budget.${side}`, h("span", name), h("b", String(left)),
    pips <= 16 && h("span.pips", { "aria-hidden": "true" }, Array.from({ length: pips }, (_, n) => h(n < left ? "i.full" : "i"))));
}

export const drawPlot = (plot) => h("div.space",
  picture(plot),
  plot.vehicles.length > 1 && h("ul.plain.vehicles", plot.vehicles.map((facts) => h("li", h(`b.${facts.range}`, facts.mark), `${facts.name} ${whereIs(facts, plot.sentinels)}`))),
  h("div.budgets", plot.budgets.map(budget)));
