// The umpire's console.

import { decisionForm } from "./console_decision.js";
import { composer } from "./console_message.js";
import { drawGain, drawRuling, keyOf, gainOf } from "./console_ruling.js";
import { $, button, drawFacts, h, lines, listed, region, remembered, sideTag, signed, toast } from "./dom.js";
import { drawLog, drawStakes, partsOf } from "./parts.js";
import { modelState, statusTag, turnOf } from "./staff.js";
import { Wire, token } from "./wire.js";

const wire = new Wire("console", receive);
const messages = composer(wire, umpire);
const forms = new Map(); // each waiting ruling's, with whatever has been typed into it
let data = null, parts = null; // the parts are those of the game in `data.focus`
let latest = null;
let following = true; // whether the next waiting ruling opens by itself
let decided = []; // what came of the latest decision

/** The seconds for which each ruling has been on the screen, over every look at it and any reload. */
const watch = {
  seconds: JSON.parse(remembered("scrutiny") ?? "{}"), key: null, since: 0,
  turnTo(key) {
    if (this.key) this.seconds[this.key] = (this.seconds[this.key] ?? 0) + (Date.now() - this.since) / 1000;
    [this.key, this.since] = [document.hidden ? null : key, Date.now()];
    const waiting = data.queue.flat().map(keyOf);
    this.seconds = Object.fromEntries(Object.entries(this.seconds).filter(([each]) => waiting.includes(each)));
    remembered("scrutiny", JSON.stringify(this.seconds));
  },
};

function umpire() {
  if (!$("name").value.trim()) {
    toast("Give your name first, at the top. It goes into the record.", true);
    $("name").focus();
  }
  return $("name").value.trim();
}

function open(game) {
  if (wire.query.focus !== game) {
    wire.query = { focus: game };
    wire.refresh();
  }
}

async function receive(next) {
  latest = next;
  const its = await partsOf(next.focus?.folder);
  if (latest !== next) return;
  [data, parts] = [next, its];
  draw();
}

function draw() {
  const waiting = data.queue.flat(), find = () => waiting.find((item) => item.game === wire.query.focus);
  const game = () => data.games.find(({ id }) => id === wire.query.focus);
  if (!game() && messages.inUse()) {
    document.activeElement.blur(); // or the next keys would go to another game
    toast("The game that you were writing to has been removed.", true);
  }
  if (!find() && following && !messages.inUse() && waiting.length) open(waiting[0].game);
  else if (!game() && data.games.length) open(data.games[0].id);
  const item = find(), key = item ? keyOf(item) : null;
  watch.turnTo(key);
  for (const old of forms.keys()) if (!waiting.some((each) => keyOf(each) === old)) forms.delete(old);
  if (item && !forms.has(key)) forms.set(key, decisionForm(item, decide, draw));
  const form = forms.get(key), trial = form?.refresh(item, waiting);
  if ($("decision").firstChild !== (form?.element ?? null)) $("decision").replaceChildren(...(form ? [form.element] : []));

  document.title = `${waiting.length ? `(${waiting.length}) ` : ""}Umpire · SSA Wargame`;
  region("model", data.model, (model) =>
    h(`span.tag.${model.state === "ready" ? "good" : "warn"}`, { title: model.detail }, `Model: ${modelState(model)}`));
  region("queue", [waiting.map(keyOf), key], () => drawQueue(waiting, key));
  region("games", [data.games, wire.query.focus], drawGames);
  region("decided", decided, (told) => told.length > 0 && h("div.note.small", lines(told)));
  region("ruling", [key, !item && waiting.length], () => drawRuling(item, waiting.length, data.scale));
  if (trial && !item.stake && !gainOf(item, trial)) wire.post(`/games/${item.game}/gain`, { effect: trial.effect, target: trial.target }, console.warn);
  region("gain", [key, item?.prices, trial], () => item && drawGain(item, trial));
  region("precedents", [data.precedents, data.trouble], drawPrecedents);
  const truth = data.focus?.id === wire.query.focus ? data.focus : null;
  drawGame(truth);
  messages.show(game(), truth, data.model);
}

function pick(game, current, key, ...children) {
  const onclick = () => {
    following = data.queue.flat().some((item) => item.game === game) || !data.queue.length;
    decided = [];
    open(game);
    draw();
  };
  return h("button.pick", { "aria-current": String(current), "data-key": key, onclick }, children);
}

const drawQueue = (waiting, key) => [
  h("div.row", h("h2", "Waiting rulings"), h(`span.tag.push${waiting.length ? ".warn" : ""}`, String(waiting.length))),
  h("div.listed.picks", data.queue.map((group) => [
    h("div.row", { "data-key": `${group[0].label} ${group[0].about}` },
      sideTag(group[0].side, group[0].label), h("span.eyebrow", `${group[0].about.replaceAll("_", " ")} × ${group.length}`)),
    group.map((item) => pick(item.game, keyOf(item) === key, keyOf(item),
      h("b.small", `Game ${item.number}, turn ${item.turn}`), h("span.small.soft.clip", item.text))),
  ])),
];

const drawGames = ([games, focus]) => [
  h("h2", "Games"),
  games.length === 0 && h("p.soft.small", "The instructor has not made any yet."),
  h("div.listed.picks", games.map((game) => pick(game.id, game.id === focus, game.id,
    h("span.row", h("b.small", `Game ${game.number}`), h("span.push", statusTag(game))),
    h("span.small.soft.clip", Object.values(game.who).join(" v "))))),
];

function drawPrecedents([precedents, trouble]) {
  const act = (id, label, status) =>
    button(".slim", label, () => umpire() && wire.post(`/precedents/${id}`, { status, umpire: umpire() }), { "aria-label": `${label} precedent ${id}` });
  const row = ({ id, side, label, situation, effect, base_rate: rate, status, approver }) =>
    h(`div.row.rule.precedent.${status}`, { "data-key": id },
      h("div.grow", h("p", `${id}. ${situation}`),
        h("p.soft", sideTag(side, label), ` ${effect} from ${rate}%, ${status === "approved" ? `approved by ${approver}` : status}`)),
      status === "proposed" && act(id, "Approve", "approved"),
      status === "retired" ? act(id, "Restore", "restored") : act(id, "Retire", "retired"));
  return [
    h("h2", "Precedents"),
    h(trouble ? "p.note.bad" : "p.soft.small", trouble || "An approved one lets like moves through without you. A decision sets one only if you tick its box."),
    h("div.listed.picks", precedents.map(row)),
  ];
}

function drawGame(game) {
  $("game").hidden = !data.focus;
  const sides = (draw) => h("div.sides", Object.entries(game.labels).map(([side, label]) => draw(side, label)));
  region("plot", [game?.situation, game?.labels], ([situation, labels]) => situation && parts.drawSituation(situation, labels));
  region("stakes", game?.stakes ?? [], drawStakes);
  region("truth", game && { ...game, draft: null }, () => game && [
    h("div.row", h("h2", `The truth in game ${game.number}`), h("span.soft.small.push", [turnOf(game), ...game.scores.map(([label, score]) => `${label}'s score ${signed(score)}`)].join(" · "))),
    sides((side, label) => h("div.stack.tight", h("p.small", sideTag(side, label), ` ${game.who[side]}`), listed(`${label}'s log`, drawLog(game.logs[side], parts)))),
    h("details.small", h("summary", "Each side's facts"), sides((side, label) => listed(`${label}'s facts`, drawFacts(game.facts[side])))),
    Object.values(game.briefings).some(Boolean) && h("details.small", h("summary", "Each side's briefing"),
      sides((side, label) => h("div", sideTag(side, label), h("p.prose", game.briefings[side])))),
    game.stage === "over" && h("p", h("a.button", { href: `${token}/review/${game.id}`, target: "_blank" }, "Open the review")),
  ]);
}

async function decide(item, { decision, order, flagged, others = [] }) {
  if (!umpire()) return;
  watch.turnTo(keyOf(item));
  const done = await wire.post(`/games/${item.game}/decision`, {
    ticket: item.ticket, order, decision: { ...decision, umpire: umpire() },
    scrutiny: { seconds: watch.seconds[keyOf(item)] || 0.001, flagged },
    others: others.map(({ game, ticket }) => [game, ticket]),
  });
  if (!done) return;
  [following, decided] = [true, done.told];
  draw();
  $("decided").scrollIntoView({ block: "nearest" });
}

$("name").value = remembered("umpire") ?? "";
$("name").addEventListener("input", () => remembered("umpire", $("name").value));
document.addEventListener("visibilitychange", () => data && draw());
wire.watch();
