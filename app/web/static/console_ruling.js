// One waiting ruling on the console: its grounds, its price, and the form that decides it.

import { button, capital, check, counted, field, h, lines, select, sideTag, signed } from "./dom.js";

const PARTIES = { mover: "For", opponent: "Against", model: "Against (model)" };
const FLAGS = { claim: "an unconfirmed claim", instruction: "an instruction to the umpire" };

const NAMED = ["rule", "doctrine", "precedent", "model knowledge"]; // a fact is quoted, and needs no name

const ground = ({ kind, source, passage }) => `${kind}${source && NAMED.includes(kind) ? `${kind === "precedent" ? "" : ","} ${source}` : ""}${passage ? `: “${passage}”` : ""}`;
const steps = (points) => `${points ? signed(points, 0) : 0} step${Math.abs(points) === 1 ? "" : "s"}`;

function drawDraft(draft, scale) {
  const row = (what, note, figure) => h("tr", h("td", what, note && h("p.soft.small", note)), h("td.number", figure));
  return [
    h("div.note.warn.small", lines([...draft.holds, ...draft.flags.map(({ role, text }) => `Ignored as ${FLAGS[role]}: “${text}”`)])),
    h("table.sum", h("tbody",
      row("Base rate", capital(ground(draft.ground)), `${draft.base_rate}%`),
      draft.arguments.map((argument) =>
        row([h("b", `${PARTIES[argument.by]}: `), argument.text], `${capital(argument.grade)}${argument.ground.passage ? `; rests on ${ground(argument.ground)}` : ""}`, steps(argument.points))),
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
    h("div.row", sideTag(item.side), h("h2", `Game ${item.number}, turn ${item.turn}${item.slot && `, ${item.slot}`}`),
      item.draft && h("span.tag.push", `${item.about}${item.attempt.sentinel ? ` at SENTINEL-${item.attempt.sentinel}` : ""}, ${item.draft.open ? "open" : "secret"}`)),
    item.challenged && [h("div.note.small", lines(item.challenged)), h("h3", "The player challenges this:")],
    h("blockquote", item.text),
    item.draft ? drawDraft(item.draft, scale) : h("p.note.warn.small", item.challenged
      ? `Anything but upholding replays it with the same die, and takes back ${counted(item.taken_back, "later move")}.`
      : "There is no draft. Name an effect or a standard order, or refuse it."),
  ];
}

export const priceOf = (item, attempt) =>
  item.prices.find(({ effect, sentinel }) => effect === attempt.effect && sentinel === attempt.sentinel);

export function drawPrice(item, attempt) {
  if (!attempt) return null;
  const price = priceOf(item, attempt);
  if (price?.limit === undefined) return h("p.note.small.soft", price?.why_not ?? "Working out the price…");
  const gain = attempt.chance * price.success + (1 - attempt.chance) * price.shortfall, breaks = gain > price.limit;
  return h(`div.note.${breaks ? "bad" : "info"}`,
    h("p", h("b", `Price: ${signed(gain)} to ${capital(item.side)}`), ` at ${Math.round(100 * attempt.chance)}%, beside its best standard order.`),
    h("p.small", `${signed(price.success)} on a success, ${signed(price.shortfall)} on a shortfall.`,
      breaks && h("b", ` Warning: a gain of over ${price.limit.toFixed(2)} would break the game.`)));
}

export function drawDecision(item, { decide, reprice }) {
  const drafted = item.attempt, byHand = !item.draft && !item.challenged;
  const kinds = [["accept", item.challenged ? "Uphold" : "Accept"], ["change", byHand ? "Rule" : "Change"], ["override", "Override"]].slice(byHand ? 1 : 0);
  const radios = kinds.map(([value], index) => h("input", { type: "radio", name: "kind", value, checked: index === 0 }));
  const usable = item.effects.filter(({ left }) => left > 0);
  const move = select([...usable.map(({ name, cost }) => [`effect:${name}`, `${name} (${cost})`]), ...item.orders.map((order) => [`order:${order}`, `order: ${order}`])],
    drafted && `effect:${drafted.effect}`);
  const sentinel = select(item.sentinels.map((number) => [number, `SENTINEL-${number}`]), drafted?.sentinel);
  const chance = h("input", { type: "number", min: 0, max: 100, value: drafted ? Math.round(100 * drafted.chance) : usable[0]?.rate });
  const outcome = select([["refused", "Refused: not spent"], ["success", "Success"], ["shortfall", "Shortfall"]]);
  const reason = h("input.grow", { required: true, maxlength: 4000, "aria-label": "Reason", placeholder: "Your reason, which the player will see" });
  const [precedent, flagged, all] = [{ checked: true }, {}, { id: "similar" }].map((more) => h("input", { type: "checkbox", ...more }));
  const parts = {
    outcome: field("Outcome", outcome), move: field("Play it as", move), sentinel: field("At", sentinel), chance: field("Chance, %", chance),
    precedent: check("Set a precedent", precedent),
  };
  const about = h("p.soft.small"), fields = h("div.fields", parts.outcome, parts.move, parts.sentinel, parts.chance);

  function read() {
    const kind = radios.find((radio) => radio.checked).value, [type, name] = move.value.split(":");
    const refused = kind === "override" && outcome.value === "refused", moves = kind !== "accept" && !refused;
    const effect = moves && type === "effect" ? usable.find((each) => each.name === name) : null;
    const attempt = effect && {
      effect: name, sentinel: effect.aimed ? Number(sentinel.value) : null,
      chance: kind === "change" ? chance.value / 100 : Number(outcome.value === "success"),
    };
    return { kind, moves, effect, order: moves && type === "order" ? name : null, attempt: kind === "accept" ? drafted : attempt };
  }
  function update(event) {
    if (event?.target === move && read().effect) chance.value = read().effect.rate;
    const { kind, moves, effect, attempt } = read();
    const shown = { outcome: kind === "override", move: moves, sentinel: effect?.aimed, chance: effect && kind === "change", precedent: item.draft && kind !== "override" && attempt };
    for (const [name, part] of Object.entries(parts)) part.hidden = !shown[name];
    fields.hidden = kind === "accept";
    chance.required = Boolean(shown.chance);
    about.textContent = effect && effect.name !== drafted?.effect ? `To ${effect.summary}. On a success, ${effect.success}.` : "";
    reprice(attempt);
  }
  function submit(event) {
    event.preventDefault();
    const { kind, effect, order, attempt } = read(), decision = { kind, reason: reason.value, once: !precedent.checked };
    if (kind === "override") decision.outcome = outcome.value;
    if (effect) {
      if (attempt.effect !== drafted?.effect) decision.effect = attempt.effect;
      decision.sentinel = attempt.sentinel;
      if (kind === "change") decision.chance = attempt.chance;
    }
    decide(item, { decision, order, flagged: flagged.checked, all: all.checked });
  }
  const granted = (item.unproven ?? []).map(([number, text]) => ({ number, text }));
  const grant = (reasons) => decide(item, {
    decision: { kind: "change", grant: reasons.map(({ number }) => number), reason: reason.value.trim() || "Granted", once: !precedent.checked },
    flagged: flagged.checked,
  });
  queueMicrotask(update);
  return h("form.stack.tight", { oninput: update, onsubmit: submit },
    granted.map((each) => h("div.row.small", button(".slim", "Grant, and roll", () => grant([each]), { "aria-label": `Grant: ${each.text}` }), h("span", each.text))),
    granted.length > 1 && h("div.row.small", button(".slim", "Grant all, and roll", () => grant(granted))),
    h("fieldset.choices", { "aria-label": "Decision" }, kinds.map(([, label], index) => check(label, radios[index]))),
    fields, about,
    h("div.row", reason, h("button.primary", { onclick: (event) => event.detail > 1 && event.preventDefault() }, "Decide")),
    h("div.row.small", parts.precedent, item.draft && check("Flag an error in this draft", flagged), check("Similar", all)));
}
