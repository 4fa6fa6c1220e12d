// A player's page.

import { $, button, capital, check, dialog, drawFacts, field, h, lines, region, remembered, sideTag, table } from "./dom.js";
import { drawGeometry } from "./geometry.js";
import { drawLog, drawPlot } from "./orbit.js";
import { PROMPTS, PUBLISH, drawStage } from "./seat_stage.js";
import { Wire, token } from "./wire.js";

const KINDS = { inject: "Inject", report: "Situation report", summary: "The umpire's summary" };
const wire = new Wire("seat", draw);
let sheet = null;

/** A dialog may outlast the step at which it was opened, so it can name that step. */
async function act(name, more = {}) {
  const done = await wire.post("", { act: name, step: sheet.step, ...more });
  if (done) $("prompt").focus({ preventScroll: true });
  return done;
}

function draw(next) {
  const before = sheet;
  sheet = next;
  const { side, stage, paused } = sheet, prompt = paused ? "Paused by the instructor" : PROMPTS[stage](sheet);
  const asked = ["move", "argue"].includes(stage) && !paused;
  document.body.className = side;
  document.title = `${prompt} · Game ${sheet.game}`;
  region("side", side, sideTag);
  region("heading", sheet.heading, capital);
  region("who", `Game ${sheet.game} · ${sheet.you} against ${sheet.opponent}`, String);
  region("prompt", prompt, String);
  region("mission", asked && stage === "move" ? sheet.mission : "", String);
  region("plot", sheet.plot, drawPlot);
  region("schedule", sheet.schedule, drawSchedule);
  $("geometry").hidden = !sheet.geometry;
  region("geometry", sheet.geometry, drawGeometry);
  region("log", sheet.log, (log) => [h("h2", "Your orders and reports"), h("div.listed", { tabindex: 0 }, drawLog(log))]);
  $("facts").hidden = !sheet.facts.length;
  region("facts", sheet.facts, (groups) => [h("h2", "Facts that you can argue from"), h("div.listed.small", { tabindex: 0 }, drawFacts(groups))]);
  region("news", [sheet.messages, stage === "move" ? sheet.news : []], drawNews);
  region("slots", [sheet.command, sheet.turn?.slots], drawSlots);
  region("notice", sheet.notice, (notice) => notice?.length > 0 && h("div.note.warn", lines(notice)));
  region("advice", asked && sheet.advice, drawAdvice);
  region("stage", { ...sheet, messages: null, advice: null, due: null }, () => drawStage(sheet, act));
  region("rulings", [sheet.rulings, sheet.challenges, sheet.may_challenge], drawRulings);
  drawWords(asked, before);
  tick();
  if (!before && !remembered(`primer-${side}`) && stage !== "over") learn();
}

function drawSchedule({ now, rows }) {
  const when = (index) => (index + 1 === now ? ".now" : index + 1 < (now ?? Infinity) ? ".past" : "");
  const long = rows[0][1].length > 8;
  return [h(`table.schedule${long ? ".long" : ""}`,
    h("thead", h("tr", h("th", "Turn"), rows[0][1].map((_, n) => h(`th${when(n)}`, { scope: "col" }, n + 1 === now && !long ? "now" : String(n + 1))))),
    h("tbody", rows.map(([name, turns, swept]) => h("tr", h("th", { scope: "row" }, name),
      turns.map((yes, n) => h(`td${when(n)}${swept[n] ? ".swept" : ""}`, { "aria-label": (yes ? "yes" : "no") + (swept[n] ? ", in a sweep" : "") }, yes ? "●" : "–")))))),
    rows.some(([, , swept]) => swept.length) && h("p.soft.small.key", "● a radar has a pass, or a SENTINEL can look. ", h("span.swept", "Shaded"), ": a sweep covers it.")];
}

function drawSlots([command, slots]) {
  return [
    command && h("p.soft.small", command),
    slots && h("ol.plain.slots", { "aria-label": "This turn's orders" }, slots.map(({ name, where, state, text }) =>
      h(`li.${state}`, { "aria-current": state === "now" && "step" }, h("b", name), where && h("span.soft", where), h("span", text)))),
  ];
}

function drawNews([messages, news]) {
  const message = ({ kind, turn, text }) =>
    h("div.note.info", h("p.eyebrow", kind === "summary" ? KINDS[kind] : `${KINDS[kind]}, turn ${turn}`), h("p.prose", text));
  return [
    messages.length > 1 && h("details", h("summary", "Earlier messages"), h("div.stack.tight", messages.slice(0, -1).map(message))),
    messages.slice(-1).map(message),
    news.map(([turn, told]) => h(`p.note.${/CONTACT|thrown|radar is on/.test(told) ? "warn" : "info"}`, h("b", `Turn ${turn}: `), told.join(" "))),
  ];
}

function drawAdvice(advice) {
  const flag = (line) =>
    advice.doubted === null
      ? button(".slim", "Flag as wrong", () => act("doubt", { line }), { "aria-label": `Flag as wrong: ${advice.lines[line]}` })
      : advice.doubted === line && h("span.tag.warn", "Flagged");
  return advice && h("div.note.stack.tight.small", h("p.eyebrow", "Staff advice: check it before you rely on it"),
    h("ul.plain.advice.stack.tight", advice.lines.map((text, line) => h("li", h("span", text), line < advice.lines.length - 1 && flag(line)))));
}

function wordsNote({ turn, has_model: hasModel }) {
  if (turn) return `A plain order counts at once. ${hasModel ? "You confirm any other reading." : "The umpire rules on anything else."}`;
  return hasModel ? "You confirm the reading before it counts." : "The umpire rules on it by hand.";
}

function drawWords(asked, before) {
  const arguing = sheet.stage === "argue", heard = sheet.has_model || sheet.has_umpire;
  const mayTry = asked && !arguing && heard && !sheet.final_call;
  $("words").hidden = !(mayTry || (asked && arguing));
  // A text stays in the box until it is played, so that one which was not understood can be mended.
  const played = before && JSON.stringify(before.log) !== JSON.stringify(sheet.log) && !["move", "waiting"].includes(before.stage);
  if (played || (before?.stage === "argue") !== arguing) $("text").value = "";
  region("words-label", arguing ? "Why will it fail? Your opponent will see your words."
    : sheet.turn ? "Or write orders for one asset or several. For anything new, say why it will work" : "Or try anything else, and say why it will work. A question costs nothing", String);
  const example = sheet.effects.find((effect) => effect.example)?.example;
  const instance = sheet.turn?.example || (example && `${example}, because…`);
  $("text").placeholder = arguing || !instance ? "" : `For instance: ${instance}`;
  region("words-buttons", [arguing, sheet.has_model, Boolean(sheet.turn)], () =>
    arguing
      ? [h("button.primary", "Send argument"), button("", "Pass", () => act("argue")), check(PUBLISH, h("input", { type: "checkbox", id: "publish" }))]
      : [h("button.primary", sheet.has_model ? "Read my move" : sheet.turn ? "Send" : "Send to the umpire"),
         h("span.soft.small", wordsNote(sheet))]);
  region("effects", mayTry && sheet.effects, (effects) => effects.length > 0 &&
    h("details.small", h("summary", "What such a move can do"),
      table("", ["Try to", "On a success", "Cost", "Base chance", "Tries left"],
        effects.map((effect) => [effect.summary, effect.success, effect.cost, `${effect.rate}%`, String(effect.left)]))));
}

function drawRulings([rulings, challenges, mayChallenge]) {
  return rulings.length + challenges.length > 0 && [
    h("div.row", h("h2", "Your rulings"), mayChallenge && button(".slim.push", "Challenge the latest", challenge)),
    challenges.length > 0 && h("div.note.small", lines(challenges)),
    [...rulings].reverse().map(({ turn, lines: told }, index) =>
      h("details.small", { open: index === 0 }, h("summary", `Turn ${turn}. ${told.at(-1)}`), h("div.stack.tight", lines(told.slice(0, -1))))),
  ];
}

function challenge() {
  const { step } = sheet, why = h("textarea", { rows: 3, maxlength: 4000, required: true });
  dialog(".narrow", "Challenge your latest ruling", (close) =>
    h("form.stack", { onsubmit: async (event) => (event.preventDefault(), (await act("challenge", { text: why.value, step })) && close()) },
      field("What was wrong with it?", why),
      h("p.soft.small", sheet.has_umpire ? "If the umpire agrees, it is replayed with the same die." : "This game has no umpire, so it is only noted for the review."),
      h("div.row", h("button.primary", "Challenge"), button("", "Cancel", close))));
}

function learn() {
  remembered(`primer-${sheet.side}`, "seen");
  const book = h("div.stack.tight.small");
  async function fetchBook() {
    const chapters = await (await fetch(`/api/seat/${token}/rules`)).json();
    book.replaceChildren(...chapters.flatMap(([title, paragraphs]) => [h("h3", title), ...paragraphs.map((text) => h("p.prose", text))]));
  }
  dialog("", "How to play", (close) => [
    h("div.primer", sheet.primer.map(([title, text]) => h("div", h("h3", title), h("p.soft", text)))),
    h("div.row", button(".primary", "Got it", close)),
    h("details", { ontoggle: fetchBook }, h("summary", "The whole rule book"), book),
  ]);
}

function tick() {
  $("due").hidden = !sheet?.due;
  if (!sheet?.due) return;
  const left = Math.max(0, Math.ceil(sheet.due - wire.now));
  $("due").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
  $("due").classList.toggle("soon", left <= 15);
}

$("learn").addEventListener("click", () => sheet && learn());
$("words").addEventListener("submit", async (event) => {
  event.preventDefault();
  const done = await act(sheet.stage === "argue" ? "argue" : "say", { text: $("text").value, publish: Boolean($("publish")?.checked) });
  if (done && !done.text && !done.notice?.length) $("text").value = "";
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("words").requestSubmit();
});
setInterval(tick, 500);
wire.watch();
