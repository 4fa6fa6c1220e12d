// The umpire's console.

import { drawDecision, drawPrice, drawRuling, priceOf } from "./console_ruling.js";
import { $, button, counted, drawFacts, h, region, remembered, sideTag, signed, toast } from "./dom.js";
import { drawLog, drawPlot } from "./orbit.js";
import { modelState, statusTag, turnOf } from "./staff.js";
import { Wire, token } from "./wire.js";

const wire = new Wire("console", (next) => ((sheet = next), draw()));
let sheet = null;
let opened = { key: null, at: 0 }; // the ruling on the screen, and since when
let trial = null; // the effect and the chance that the form now holds
let awaitedDraft = null;
let following = true; // whether the next waiting ruling opens by itself

const keyOf = (item) => `${item.game}/${item.ticket}`;

function umpire() {
  if (!$("name").value.trim()) {
    toast("Give your name first, at the top. It goes into the record.", true);
    $("name").focus();
  }
  return $("name").value.trim();
}

function open(game) {
  if (wire.query.focus !== game) {
    $("text").value = ""; // a message for one game may hold its secrets
    wire.query = { focus: game };
    wire.refresh();
  }
}

function draw() {
  const waiting = sheet.queue.flat(), find = () => waiting.find((item) => item.game === wire.query.focus);
  const writing = $("text").value || awaitedDraft;
  if (!find() && following && !writing && waiting.length) open(waiting[0].game);
  else if (!wire.query.focus && sheet.games.length) open(sheet.games[0].id);
  const item = find(), key = item ? keyOf(item) : null;
  if (key !== opened.key) [opened, trial] = [{ key, at: Date.now() }, item?.attempt];
  const similar = item?.draft ? sheet.queue.find((group) => group.includes(item)).filter((each) => each !== item) : [];

  document.title = `${waiting.length ? `(${waiting.length}) ` : ""}Umpire · SSA Wargame`;
  region("model", sheet.model, (model) =>
    h(`span.tag.${model.state === "ready" ? "good" : "warn"}`, { title: model.detail }, `Model: ${modelState(model)}`));
  region("queue", [waiting.map(keyOf), key], () => drawQueue(waiting, key));
  region("games", [sheet.games, wire.query.focus], drawGames);
  region("ruling", [key, !item && waiting.length], () => drawRuling(item, waiting.length, sheet.scale));
  if (item && trial && !priceOf(item, trial)) wire.post(`/games/${item.game}/price`, { effect: trial.effect, sentinel: trial.sentinel });
  region("price", [key, item?.prices, trial], () => item && drawPrice(item, trial));
  region("decision", key, () => item && drawDecision(item, { decide, reprice }));
  if ($("similar")) {
    $("similar").parentElement.hidden = !similar.length;
    $("similar").nextSibling.textContent = `Do the same for ${counted(similar.length, "similar ruling")}`;
  }
  region("precedents", [sheet.precedents, sheet.trouble], drawPrecedents);
  drawGame(sheet.focus?.id === wire.query.focus ? sheet.focus : null);
}

function pick(game, current, key, ...children) {
  const onclick = () => {
    following = sheet.queue.flat().some((item) => item.game === game) || !sheet.queue.length;
    open(game);
    draw();
  };
  return h("button.pick", { "aria-current": String(current), "data-key": key, onclick }, children);
}

const drawQueue = (waiting, key) => [
  h("div.row", h("h2", "Waiting rulings"), h(`span.tag.push${waiting.length ? ".warn" : ""}`, String(waiting.length))),
  h("div.listed.stack.tight", sheet.queue.map((group) => [
    h("div.row", sideTag(group[0].side), h("span.eyebrow", `${group[0].about.replaceAll("_", " ")} × ${group.length}`)),
    group.map((item) => pick(item.game, keyOf(item) === key, keyOf(item),
      h("b.small", `Game ${item.number}, turn ${item.turn}`), h("span.small.soft.clip", item.text))),
  ])),
];

const drawGames = ([games, focus]) => [
  h("h2", "Games"),
  games.length === 0 && h("p.soft.small", "The instructor has not made any yet."),
  h("div.listed.stack.tight", games.map((game) => pick(game.id, game.id === focus, game.id,
    h("span.row", h("b.small", `Game ${game.number}`), h("span.push", statusTag(game))),
    h("span.small.soft.clip", `${game.who.blue} v ${game.who.red}`)))),
];

function drawPrecedents([precedents, trouble]) {
  const settle = (id, status) => umpire() && wire.post(`/precedents/${id}`, { status, umpire: umpire() });
  const row = ({ id, side, situation, effect, base_rate: rate, status, approver }) =>
    h("div.row.rule.precedent",
      h("div.grow", h("p", `${id}. ${situation}`), h("p.soft", sideTag(side), ` ${effect} at ${rate}%, ${approver ? `approved by ${approver}` : status}`)),
      status === "proposed" && button(".slim", "Approve", () => settle(id, "approved"), { "aria-label": `Approve precedent ${id}` }),
      button(".slim", "Retire", () => settle(id, "retired"), { "aria-label": `Retire precedent ${id}` }));
  return [
    h("h2", "Precedents"),
    h(trouble ? "p.note.bad" : "p.soft.small", trouble || "An approved one lets like moves through without you. Accepting or changing a draft sets one."),
    h("div.listed.stack.tight", precedents.map(row)),
  ];
}

function drawGame(game) {
  $("game").hidden = $("message").hidden = !sheet.focus;
  region("plot", game?.plot, (plot) => plot && drawPlot(plot));
  region("truth", game && { ...game, draft: null }, () => game && [
    h("div.row", h("h2", `The truth in game ${game.number}`), h("span.soft.small.push", `${turnOf(game)} · Red's score ${signed(game.score)}`)),
    h("div.sides", ["blue", "red"].map((side) => h("div.stack.tight", h("p.small", sideTag(side), ` ${game.who[side]}`), h("div.listed", { tabindex: 0 }, drawLog(game.logs[side]))))),
    h("details.small", h("summary", "Each side's facts"),
      h("div.sides", ["blue", "red"].map((side) => h("div.listed", { tabindex: 0 }, drawFacts(game.facts[side]))))),
    game.stage === "over" && h("p", h("a.button", { href: `/go/${token}/review/${game.id}`, target: "_blank" }, "Open the review")),
  ]);
  region("sent", game?.messages, (messages) => messages && [...messages].reverse().map(({ turn, kind, to, text }) =>
    h("div.note.small", h("p.eyebrow", `Turn ${turn}: ${kind} to ${to}`), h("p.prose", text))));
  const draft = game?.draft, working = draft?.text === null;
  if (awaitedDraft && awaitedDraft.game !== wire.query.focus) awaitedDraft = null;
  if (awaitedDraft && draft?.number > awaitedDraft.after && !working) {
    awaitedDraft = null;
    if (draft.error) toast(draft.error, true);
    else [$("text").value, $("kind").value, $("to").value] = [draft.text, draft.kind, draft.to];
  }
  $("draft").disabled = working || sheet.model.state === "off";
  $("drafting").textContent = working ? "The model is drafting…" : "A draft can be wrong, so read it first. A message changes no number.";
}

function reprice(attempt) {
  trial = attempt;
  draw();
}

async function decide(item, { decision, order, flagged, all }) {
  if (!umpire()) return;
  const group = sheet.queue.find((items) => items.some((each) => keyOf(each) === keyOf(item))) ?? [];
  const others = all ? group.filter((each) => keyOf(each) !== keyOf(item)) : [];
  const seconds = (Date.now() - opened.at) / 1000;
  following = true;
  for (const each of [item, ...others]) {
    // The others were never on the screen, and each keeps its own SENTINEL.
    const own = each === item, sentinel = own || decision.effect ? decision.sentinel : undefined;
    const body = {
      ticket: each.ticket, order,
      decision: { ...decision, sentinel, umpire: umpire() },
      scrutiny: { seconds: own ? seconds : 0, flagged: own && flagged },
    };
    if (!(await wire.post(`/games/${each.game}/decision`, body))) return;
  }
  toast(others.length ? `${others.length + 1} rulings are decided.` : `Game ${item.number}'s ruling is decided.`);
}

const addressed = () => ({ kind: $("kind").value, to: $("to").value });

$("name").value = remembered("umpire") ?? "";
$("name").addEventListener("input", () => remembered("umpire", $("name").value));
$("kind").addEventListener("change", () => {
  const kind = $("kind").value;
  if (kind === "summary") $("to").value = "both";
  if (kind === "report" && $("to").value === "both") $("to").value = "blue";
});
$("to").addEventListener("change", () => {
  // A report on one side must not go to the other by a slip.
  if ($("kind").value === "report" && $("text").value) toast("Check that this report holds nothing that its new reader should not know.", true);
});
$("draft").addEventListener("click", async () => {
  awaitedDraft = { game: wire.query.focus, after: sheet.focus?.draft?.number ?? 0 };
  if (!(await wire.post(`/games/${wire.query.focus}/draft`, { ...addressed(), idea: $("idea").value }))) awaitedDraft = null;
});
$("message").addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = { ...addressed(), text: $("text").value, umpire: umpire() };
  if (body.umpire && (await wire.post(`/games/${wire.query.focus}/message`, body))) {
    $("text").value = "";
    toast("Sent.");
  }
});
wire.watch();
