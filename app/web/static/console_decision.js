// The form that decides one ruling. It says what it will do before it does it.

import { aimOf, keyOf } from "./console_ruling.js";
import { stakeFields } from "./console_stake.js";
import { button, check, counted, field, h, patch, select } from "./dom.js";

const percent = (chance) => Math.round(100 * chance);

/** What a choice makes of a draft. */
function fate(item, { kind, outcome, order }, attempt) {
  if (outcome === "refused") return "refused, and the move is not spent";
  if (order) return `played as the order '${item.orders[order] ?? order}', with no roll`;
  if (!attempt) return "left as it was ruled";
  if (item.stake) return kind === "override" ? `a ${outcome}, with no roll` : `rolled at ${percent(attempt.chance)}%, at the end of the turn`;
  const named = attempt.effect + aimOf(item, attempt);
  return kind === "override" ? `${named}: ${outcome}, with no roll` : `${named}, rolled at ${percent(attempt.chance)}%`;
}

/** `changed` is called on each edit, and should call `refresh`. */
export function decisionForm(first, decide, changed) {
  let item = first, alike = [];
  const drafted = item.attempt, byHand = !item.draft && !item.challenged, chosen = new Set();
  const kinds = [["accept", item.challenged ? "Uphold" : "Accept"], ["change", byHand ? "Rule" : "Change"], ["override", "Override"]].slice(byHand ? 1 : 0);
  const radios = kinds.map(([value], index) => h("input", { type: "radio", name: "kind", value, checked: index === 0 }));
  const stake = item.stake && stakeFields(item.stake); // a matrix game's action is its one effect
  const usable = stake ? [{ name: drafted.effect }] : item.effects.filter(({ left }) => left > 0);
  const move = select([...usable.map(({ name, cost }) => [`effect:${name}`, `${name} (${cost})`]), ...Object.entries(item.orders).map(([order, name]) => [`order:${order}`, `order: ${name}`])],
    drafted && `effect:${drafted.effect}`);
  const aim = select(item.targets.map((name, at) => [at + 1, name]), drafted?.target);
  const chance = h("input", { type: "number", min: 0, max: 100, value: drafted ? percent(drafted.chance) : usable[0]?.rate });
  const outcome = select([["refused", "Refused: not spent"], ["success", "Success"], ["shortfall", "Shortfall"]]);
  const reason = h("input.grow", { required: true, maxlength: 4000, "aria-label": "Reason", placeholder: "Your reason, which the player will see" });
  const [precedent, flagged] = [0, 1].map(() => h("input", { type: "checkbox" }));
  const terms = h("span"), about = h("p.soft.small"), summary = h("p.fate"), obstacle = h("p.note.warn.small"), others = h("div.stack.tight.small");
  const parts = {
    outcome: field("Outcome", outcome), move: field("Play it as", move), aim: field("At", aim), chance: field("Chance, %", chance),
    precedent: check(terms, precedent),
  };
  const grants = h("div.stack.tight.small", (item.grants ?? []).map((each) => {
    const label = `Grant, and roll at ${each.percent}%`;
    return h("div.row", button(".slim", label, () => grant(each), { "aria-label": `${label}: ${each.text}` }), h("span", each.text));
  }));
  const fields = h("div.fields", parts.outcome, parts.move, parts.aim, parts.chance, stake?.numbers);

  function read() {
    const kind = radios.find((radio) => radio.checked).value, [type, name] = move.value.split(/:(.*)/);
    const set = kind === "override" ? outcome.value : null, moves = kind !== "accept" && set !== "refused";
    const effect = moves && type === "effect" ? usable.find((each) => each.name === name) : null;
    const attempt = effect && {
      effect: name, target: effect.aimed ? Number(aim.value) : null,
      chance: kind === "change" ? chance.value / 100 : Number(set === "success"),
    };
    return { kind, outcome: set, moves, effect, order: moves && type === "order" ? name : null, attempt: kind === "accept" ? drafted : attempt };
  }

  /** The same choice, for another draft, which keeps its target and any chance that was not set. */
  function drawOthers(now) {
    const set = now.kind === "change" && percent(now.attempt.chance) !== percent(drafted.chance) && now.attempt.chance;
    const row = (other) => h("div", { "data-key": keyOf(other) },
      check([`Game ${other.number}: “${other.text}”`],
        h("input", { type: "checkbox", checked: chosen.has(keyOf(other)), oninput: ({ target }) => (target.checked ? chosen.add(keyOf(other)) : chosen.delete(keyOf(other))) })),
      h("p.soft.under", `It will be ${fate(other, now, { ...other.attempt, chance: set === false ? other.attempt.chance : set })}. ${other.draft.holds.filter((hold) => !item.draft.holds.includes(hold)).join(" ")}`));
    return [h("h3", "Do the same for"), alike.map(row), h("p.soft", "These set no precedent.")];
  }

  function refresh(current, waiting) {
    item = current;
    // A standard order has no success or shortfall to set.
    const overriding = read().kind === "override";
    for (const option of move.options) option.disabled = overriding && option.value.startsWith("order:");
    if (move.selectedOptions[0]?.disabled && usable.length) move.value = `effect:${drafted?.effect ?? usable[0].name}`;
    const now = read(), { kind, moves, effect, attempt } = now;
    const binds = item.precedent && attempt && kind !== "override" && !(item.challenged && kind === "accept");
    const shown = { outcome: overriding, move: moves && !stake, aim: effect?.aimed, chance: effect && kind === "change", precedent: binds && !item.precedent.obstacle };
    for (const [name, part] of Object.entries(parts)) part.hidden = !shown[name];
    fields.hidden = kind === "accept";
    stake?.show(moves);
    chance.required = Boolean(shown.chance);
    chance.disabled = !shown.chance;
    about.textContent = effect && effect.name !== drafted?.effect ? `To ${effect.summary}. On a success, ${effect.success}.` : "";
    obstacle.textContent = binds ? item.precedent.obstacle : "";
    if (binds) terms.textContent = `Set a precedent: like moves go ahead as ${attempt.effect}, from a base rate of ${baseRate(attempt)}%`;
    summary.textContent = `It will be ${item.challenged && kind === "accept" ? fate(item, now, null) : fate(item, now, attempt)}.`;
    const shared = item.shared_effect && !now.order && (!effect || effect.name === drafted.effect);
    alike = shared ? waiting.filter((other) => other.shared_effect === item.shared_effect && other.game !== item.game) : [];
    patch(others, alike.length > 0 && drawOthers(now));
    const count = alike.filter((other) => chosen.has(keyOf(other))).length;
    grants.hidden = kind !== "accept" || count > 0; // a grant is for this draft alone, as it stands
    send.textContent = count ? `Decide ${counted(count + 1, "ruling")}` : "Decide";
    return attempt;
  }

  const baseRate = ({ effect, chance: set }) =>
    item.draft && effect === drafted.effect && percent(set) === percent(drafted.chance) ? item.draft.base_rate : item.precedent.rates[percent(set)] ?? "?";
  const once = () => parts.precedent.hidden || !precedent.checked;

  /** Only what differs from the draft is sent, so a draft's own chance is never handed back. */
  function submit(event) {
    event.preventDefault();
    const now = read(), { kind, effect, order, attempt } = now, decision = { kind, reason: reason.value, once: once() };
    if (now.outcome) decision.outcome = now.outcome;
    if (effect) {
      const other = attempt.effect !== drafted?.effect;
      if (other) decision.effect = attempt.effect;
      if (other || attempt.target !== drafted.target) decision.target = attempt.target;
      if (kind === "change" && (other || item.challenged || percent(attempt.chance) !== percent(drafted.chance))) decision.chance = attempt.chance;
      const restaked = stake?.changes() ?? {};
      Object.assign(decision, restaked);
      if (kind === "change" && !["effect", "target", "chance", ...Object.keys(restaked)].some((name) => name in decision)) decision.kind = "accept";
    }
    decide(item, { decision, order, flagged: flagged.checked, others: alike.filter((other) => chosen.has(keyOf(other))) });
  }

  const grant = ({ numbers }) => decide(item, {
    decision: { kind: "change", grant: numbers, reason: reason.value.trim() || "Granted", once: once() }, flagged: flagged.checked,
  });
  function edited({ target }) {
    const { effect } = read();
    if (target === move && effect) chance.value = effect.name === drafted?.effect ? percent(drafted.chance) : effect.rate;
    changed();
  }
  const send = h("button.primary", { onclick: (event) => void (event.detail > 1 && event.preventDefault()) }, "Decide");
  const element = h("form.stack.tight", { oninput: edited, onsubmit: submit },
    h("fieldset.choices", { "aria-label": "Decision" }, kinds.map(([, label], index) => check(label, radios[index]))),
    fields, stake?.rest, about, summary, grants,
    h("div.small", parts.precedent, item.draft && check("Flag an error in this draft", flagged)), obstacle,
    h("div.row", reason, send), others);
  return { element, refresh };
}
