// One waiting ruling on the console: its grounds, its gain, and the form that decides it.

import { capital, counted, h, lines, sideTag, signed } from "./dom.js";

const FLAGS = { claim: "an unconfirmed claim", instruction: "an instruction to the umpire" };

const NAMED = ["rule", "doctrine", "precedent", "model knowledge"]; // a fact is quoted, and needs no name

const ground = ({ kind, source, passage }) => `${kind}${source && NAMED.includes(kind) ? `${kind === "precedent" ? "" : ","} ${source}` : ""}${passage ? `: “${passage}”` : ""}`;
export const keyOf = (item) => `${item.game}/${item.ticket}`;
export const aimOf = (item, { target }) => (target ? ` at ${item.targets[target - 1]}` : "");
const steps = (points) => `${points ? signed(points, 0) : 0} step${Math.abs(points) === 1 ? "" : "s"}`;

function drawDraft(draft, scale) {
  const row = (what, note, figure) => h("tr", h("td", what, note && h("p.soft.small", note)), h("td.number", figure));
  return [
    h("div.note.warn.small", lines([...draft.holds, ...draft.flags.map(({ role, text }) => `Ignored as ${FLAGS[role]}: “${text}”`)])),
    h("table.sum", h("tbody",
      row("Base rate", capital(ground(draft.ground)), `${draft.base_rate}%`),
      draft.arguments.map((argument) =>
        row([h("b", `${argument.stance}: `), argument.text], `${capital(argument.grade)}${argument.ground.passage ? `; rests on ${ground(argument.ground)}` : ""}`, steps(argument.points))),
      row("Chance", `Each step is one place on the scale ${scale.join(", ")}`, `${draft.percent}%`))),
    h("div.small.soft", h("p", draft.outcomes.join(" ")), draft.assessment && h("p", `Staff assessment (model's wording): ${draft.assessment}`)),
  ];
}

export function drawRuling(item, waiting, scale) {
  if (!item) {
    return h("div.empty.stack.tight", h("h2", waiting ? "Nothing waits in this game" : "Nothing waits for you"),
      h("p.soft", waiting ? "Choose a ruling from the queue." : "A move that no approved precedent covers will appear here."));
  }
  return [
    h("div.row", sideTag(item.side, item.label), h("h2", `Game ${item.number}, turn ${item.turn}${item.slot && `, ${item.slot}`}`),
      item.draft && h("span.tag.side.push", `${item.about}${aimOf(item, item.attempt)}, ${item.draft.open ? "open" : "secret"}`)),
    item.challenged && [h("div.note.small", lines(item.challenged)), h("h3", "The player challenges this:")],
    h("blockquote", item.text),
    item.draft ? drawDraft(item.draft, scale) : h("p.note.warn.small", item.challenged
      ? `Anything but upholding replays it with the same die, and takes back ${counted(item.taken_back, "later move")}.${item.had_set ? ` It also retires precedent ${item.had_set}, which this ruling set.` : ""}`
      : `There is no draft. Name an effect or a standard order, or refuse it.${item.open ? " The player wants it played in the open." : ""}`),
  ];
}

export const gainOf = (item, attempt) =>
  item.prices.find(({ effect, target }) => effect === attempt.effect && target === attempt.target);

export function drawGain(item, attempt) {
  if (!attempt || item.stake) return null;
  const found = gainOf(item, attempt);
  if (found?.limit === undefined) return h("p.note.small.soft", found?.why_not ?? "Working out the price…");
  const gain = attempt.chance * found.success + (1 - attempt.chance) * found.shortfall, breaks = gain > found.limit;
  return h(`div.note.${breaks ? "bad" : "info"}`,
    h("p", h("b", `Price: ${signed(gain)} to ${item.label}`), ` at ${Math.round(100 * attempt.chance)}%, beside its best standard order.`),
    h("p.small", `${signed(found.success)} on a success, ${signed(found.shortfall)} on a shortfall.`,
      breaks && h("b", ` Warning: a gain of over ${found.limit.toFixed(2)} would break the game.`)));
}
