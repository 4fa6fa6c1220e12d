// How the umpires use the gate, and how the drill is going.

import { counted, h, table } from "./dom.js";

const share = (count, total) => (total ? `${count} (${Math.round((100 * count) / total)}%)` : "–");

function lean(found, unit, [first, second]) {
  if (!found) return h("span.soft", "Needs rulings on both sides");
  const { toward_blue: gap, margin, clear } = found;
  const size = `${Math.abs(gap).toFixed(1)}${margin === null ? "" : ` ± ${margin.toFixed(1)}`} ${unit}`;
  return [gap ? `${size} toward ${gap > 0 ? first : second} ` : "None ", gap !== 0 && h(`span.tag${clear ? ".warn" : ""}`, clear ? "clear lean" : "could be chance")];
}

export const drawOversight = ([{ umpires, unseen, model_lean: modelLean, drill, stamp_seconds: stamp }, sides]) => [
  h("div.card.stack", h("h2", "Umpires"),
    umpires.length === 0 ? h("p.soft", "No umpire has decided a ruling yet.") :
      table("", ["Umpire", "Drafts", "Accepted", "Changed", "Overridden", "Rubber stamps", "Median time", "By hand", "Lean"],
        umpires.map((each) => [
          h("b", each.name), String(each.drafts), ...["accept", "change", "override", "stamped"].map((kind) => share(each[kind], each.drafts)),
          each.median_seconds === null ? "–" : `${Math.round(each.median_seconds)} s`, String(each.by_hand), lean(each.lean, "points", sides),
        ])),
    h("p.soft.small", `A rubber stamp is a draft accepted after less than ${stamp} seconds on the screen in all, or unopened with a like one. `,
      "Lean is the chance that an umpire added to one side's drafts beyond the other's, with a 95% interval.")),
  h("div.halves",
    h("div.card.stack", h("h2", "The drill in scepticism"),
      drill.length === 0 ? h("p.soft", "No plants or flags yet. The drill is turned on under Games.") :
        table("", ["Who", "Plants", "Caught", "False alarms"], drill.map((each) => [each.who, String(each.plants), share(each.caught, each.plants), String(each.false_alarms)]))),
    h("div.card.stack", h("h2", "The model"),
      h("p", "Lean in its grades: ", lean(modelLean, "steps", sides)),
      h("p", `${counted(unseen, "ruling")} went ahead with no umpire's review.`))),
];
