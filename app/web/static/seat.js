// A player's page.

import { drawDecision, drawReport, drawRoles, passStop } from "./brief.js";
import { $, ask, button, capital, check, colourOf, counted, dialog, drawFacts, field, h, lines, listed, options, region, remembered, sideTag, table } from "./dom.js";
import { drawLog, drawStakes, partsOf } from "./parts.js";
import { PROMPTS, PUBLISH, drawStage, mannerOf, withManner } from "./seat_stage.js";
import { Wire, token } from "./wire.js";

const KINDS = { inject: "Inject", report: "Situation report", summary: "The umpire's summary" };
const wire = new Wire("seat", async (next) => ((parts = await partsOf(next.folder)), draw(next)));
let data = null, parts = null;
let ticked = false; // the game's box, for the order in hand, however that is given
let read = 0; // how many messages the player has put away
let movesText = ""; // what the box held, while it takes an argument

/** A dialog may outlast the step at which it was opened, so it can name that step. */
async function act(name, more = {}) {
  const typed = $("text").value, done = await wire.post("", { act: name, step: data.step, ...more });
  if (!done) return null;
  if (name !== "ask") $("prompt").focus({ preventScroll: true });
  // A text stays in the box until it is played, so that one which was not understood can be mended.
  const taken = (["confirm", "refer"].includes(name) && !done.halted) || (name === "say" && done.stage === "umpire");
  if (taken && $("text").value === typed) $("text").value = "";
  return done;
}

/** An order from the brief is confirmed as its own button would be. */
function order(text, step) {
  const choices = data.orders.flatMap(({ buttons }) => buttons), { label, warning } = choices.find((each) => each.order === text) ?? {};
  const send = () => act("order", { step, text });
  return warning ? ask(`${label}?`, ...warning, send) : send();
}

const seat = { act, order, challenge, tick: (on) => ((ticked = on), draw(data)) };
const readKey = () => `read-${token.split(".").slice(0, 2).join(".")}-${data.restarts}`;
const primerKey = () => `primer-${data.scenario}-${data.side}`;

function draw(next) {
  const before = data;
  data = next;
  const { side, stage, paused } = data, prompt = paused ? "Paused by the instructor" : PROMPTS[stage](data);
  const asked = ["move", "argue"].includes(stage) && !paused;
  if (before?.restarts !== data.restarts) read = Number(remembered(readKey()));
  if (before?.heading !== data.heading) ticked = false;
  document.body.className = colourOf(side);
  document.title = `${prompt} · Game ${data.game}`;
  region("side", side, () => sideTag(side, data.labels[side]));
  region("heading", data.heading, capital);
  region("budget", data.budgets, String);
  region("who", `Game ${data.game} · ${data.you} against ${data.opponent}`, String);
  region("prompt", prompt, String);
  region("mission", asked && stage === "move" ? data.mission : "", String);
  region("plot", data.situation, (situation) => parts.drawSituation(situation, data.labels));
  region("calendar", data.calendar, parts.drawCalendar);
  region("stakes", data.stakes, drawStakes);
  region("briefing", data.briefing, (briefing) => briefing && [h("h2", "Your briefing"), h("p.prose", briefing)]);
  region("background", data.background, (text) => text && [h("h2", "The situation"), listed("The situation", h("p.prose.small", text))]);
  $("letter").hidden = !data.in_words || Boolean(data.role) || paused || ["over", "agent"].includes(stage);
  region("letter-to", data.labels, (labels) => options(Object.entries(labels).filter(([key]) => key !== side)));
  region("log", data.log, (log) => [h("h2", data.in_words ? "The story so far" : "Your orders and reports"), listed("Your log", drawLog(log, parts))]);
  $("facts").hidden = !data.facts.length;
  region("facts", data.facts, (groups) => [h("h2", "Facts that you can argue from"), h("div.small", listed("Facts", drawFacts(groups)))]);
  const settled = ["move", "report", "waiting", "partner", "over"].includes(stage);
  region("news", [data.messages, read, settled ? data.last_move : [], ["move", "report"].includes(stage) ? data.news : []], drawNews);
  region("slots", [data.command, data.turn?.slots], drawSlots);
  region("notice", [data.notice, asked && data.unplayed, asked && data.halted, data.step], drawNotice);
  const brief = !paused && data.brief;
  region("report", [brief && data.worksheet, brief && brief.courses.map(({ key, words }) => [key, words])], (shown) => drawReport(shown, seat));
  region("decision", [brief, data.step, asked], (shown) => drawDecision(shown, seat));
  region("roles", [brief, data.step], (shown) => drawRoles(shown, seat));
  region("proposal", [asked && data.proposal, data.step], drawProposal);
  region("stage", [{ ...data, messages: null, brief: null, due: null }, ticked], () => drawStage(data, seat, ticked));
  region("rulings", [data.rulings, paused], drawRulings);
  drawWords(asked, before);
  showClock();
  const changed = before && (before.step !== data.step || before.messages.length < data.messages.length);
  if (changed && document.activeElement !== $("text")) showNews();
  if (!before && !remembered(primerKey()) && stage !== "over") learn();
}

/** What came of an act is at the top, which on a phone is a long way from its button. */
function showNews() {
  if (scrollY > 0) scrollTo(0, 0);
}

function drawSlots([command, slots]) {
  return [
    command && h("p.soft.small", command),
    slots && h("ol.plain.slots", { "aria-label": "This turn's orders" }, slots.map(({ name, where, state, text }) =>
      h(`li.${state}`, { "aria-current": state === "now" && "step" }, h("b", name), where && h("span.soft", where), h("span", text)))),
  ];
}

/** A message stays open until the player puts it away. */
function drawNews([messages, folded, result, news]) {
  const message = ({ kind, turn, text, title }) =>
    h("div.note.info.message", h("p.eyebrow", kind === "summary" ? KINDS[kind] : `${title ?? KINDS[kind]}, turn ${turn}`), h("p.prose", text));
  const putAway = () => ((read = messages.length), remembered(readKey(), read), draw(data), $("prompt").focus({ preventScroll: true }));
  return [
    folded > 0 && h("details", h("summary", "Messages that you have read"), h("div.stack.tight", messages.slice(0, folded).map(message))),
    messages.slice(folded).map(message),
    messages.length > folded && h("p", { "data-key": `unread ${messages.length}` }, button(".slim", "Mark as read", putAway)),
    result.length > 0 && h("div.note.result", { "data-key": "result" }, lines(result)),
    news.map(([turn, told]) => h(`p.note.${parts.isAlarming(told.join(" ")) ? "warn" : "info"}.prose`, h("b", `Turn ${turn}: `), told.join(data.in_words ? "\n" : " "))),
  ];
}

const drawNotice = ([notice, unplayed, halted, step]) => [
  notice.length > 0 && h("div.note.warn", lines(notice)),
  halted && h("p", button(".slim", "Pass the STOP…", () => passStop(halted, step, act))),
  unplayed && h("p.row.small", button(".slim", "Ask the umpire to rule on it", () => act("refer")), h("span.soft.clip", `“${unplayed}”`)),
];

function drawProposal([proposal, step]) {
  if (!proposal) return null;
  const reason = ({ rule, weight, order, because, drawn }) =>
    h("li", h("b", weight), h("span", h("b", rule), `: ${order}, since ${because}. `, drawn && h("span.tag", "drawn")));
  const list = (reasons) => h("ul.plain.reasons.small", reasons.map(reason));
  const idle = proposal.reasons.filter(({ weight }) => weight === "0%");
  return h("div.note.info.stack.tight", h("p.eyebrow", "Proposed order"),
    h("div.row", h("h3", proposal.words), button(".primary.push", "Approve", () => act("order", { step, text: proposal.order }))),
    list(proposal.reasons.filter((each) => !idle.includes(each))),
    idle.length > 0 && h("details.small", h("summary", "Rules that apply, and have no weight"), list(idle)),
    proposal.notes.map((note) => h("p.small", note)),
    h("p.soft.small", "To modify it, give any other order below."));
}

function drawWords(asked, before) {
  const arguing = data.stage === "argue", heard = data.has_model || data.has_umpire;
  const mayTry = asked && !arguing && heard && !data.final_call;
  $("words").hidden = !(asked && (!data.final_call || data.asked));
  if (arguing && before?.stage !== "argue") [movesText, $("text").value] = [$("text").value, ""];
  else if (arguing && before.step !== data.step) $("text").value = ""; // another party's action
  if (!arguing && before?.stage === "argue") $("text").value = movesText;
  if (data.asked && before?.step !== data.step) $("text").value = "";
  const refused = data.rulings.length > (before ?? data).rulings.length && data.rulings.at(-1).outcome === "Refused";
  if (refused) $("text").value ||= data.rulings.at(-1).text;
  region("words-label", arguing && data.in_words ? "Your reasons. Every party may see them"
    : arguing ? "Why will it fail? Your opponent will see your words."
    : data.in_words ? "Say what you do, the result that you want, and why it will work"
    : data.asked ? `Which ${data.noun}? Give its name or number, or write another move`
    : !heard || !data.effects.length ? "Or write a standard order"
    : data.turn?.has_assets ? "Or write orders for one asset or several. For anything new, say why it will work"
    : "Or try anything else, and say why it will work. A question costs nothing", String);
  const example = data.effects.find((effect) => effect.example)?.example;
  const instance = data.turn?.example || (example && `${example}, because…`);
  $("text").placeholder = arguing || data.asked || !heard || !instance ? "" : `For instance: ${instance}`;
  if (data.in_words && !arguing) $("text").placeholder = "We … so that …, because …";
  const byHand = !data.has_model && data.has_umpire;
  const note = byHand && !data.in_words ? "You confirm a standard order. Anything else goes to the umpire, who rules by hand." : "You confirm the reading before it counts.";
  region("words-buttons", [arguing, byHand, ticked], () =>
    arguing
      ? [h("button.primary", data.in_words ? "Argue against" : "Send argument"), data.in_words && h("button", { value: "for: " }, "Argue for"), button("", "Pass", () => act("argue")), check(PUBLISH, h("input", { type: "checkbox", id: "publish" }))]
      : [h("button.primary", `${byHand ? "Send" : "Read my move"}${withManner(data, ticked)}`),
        data.in_words && check("In secret", h("input", { type: "checkbox", id: "secret" })), h("span.soft.small", note)]);
  region("effects", mayTry && data.effects, (effects) => effects.length > 0 &&
    h("details.small", h("summary", "What such a move can do"),
      table("", ["Try to", "On a success", "Cost", "Base chance", "Tries left"],
        effects.map((effect) => [effect.summary, effect.success, effect.cost, `${effect.rate}%`, String(effect.left)]))));
}

function drawRulings([rulings, paused]) {
  return rulings.length > 0 && [
    h("h2", "Your rulings"),
    [...rulings].reverse().map((ruling) => h("div.stack.tight.small", { "data-key": ruling.number },
      h("details", h("summary", `Ruling ${ruling.number}, turn ${ruling.turn}: ${ruling.outcome}`), h("div.stack.tight", lines(ruling.lines))),
      h("p.row", h("span.soft.clip.grow", `“${ruling.text}”`),
        ruling.may_challenge && !paused && button(".slim", `Challenge ruling ${ruling.number}`, () => challenge(ruling))))),
  ];
}

function challenge({ number, turn, text, outcome, since }) {
  const { step } = data, why = h("textarea", { rows: 3, maxlength: 4000, required: true });
  const rewind = since ? ` The game then goes back to turn ${turn}, and takes back ${counted(since, "later move")} of yours.` : "";
  dialog(".narrow", `Challenge ruling ${number}`, (close) =>
    h("form.stack", { onsubmit: async (event) => (event.preventDefault(), (await act("challenge", { text: why.value, ruling: number, step })) && close()) },
      h("blockquote", text), h("p", `Turn ${turn}: ${outcome}`),
      field("What was wrong with it?", why),
      h("p.soft.small", data.has_umpire ? `If the umpire agrees, it is replayed with the same die.${rewind}` : "This game has no umpire, so it is only noted for the review."),
      h("div.row", h("button.primary", "Challenge"), button("", "Cancel", close))));
}

function learn() {
  remembered(primerKey(), "seen");
  const book = h("div.stack.tight.small");
  async function fetchBook() {
    const chapters = await (await fetch(`${wire.base}/rules`)).json();
    book.replaceChildren(...chapters.flatMap(([title, paragraphs]) => [h("h3", title), ...paragraphs.map((text) => h("p.prose", text))]));
  }
  dialog("", "How to play", (close) => [
    data.background && h("div", h("h3", "The situation"), h("p.prose", data.background)),
    data.briefing && h("div.note.info", h("h3", "Your briefing"), h("p.prose", data.briefing)),
    h("div.primer", data.primer.map(([title, text]) => h("div", h("h3", title), h("p.soft.prose", text)))),
    h("div.row", button(".primary", "Got it", close)),
    h("details", { ontoggle: fetchBook }, h("summary", "The whole rule book"), book),
  ]);
}

function showClock() {
  $("due").hidden = !data?.due;
  if (!data?.due) return;
  const left = Math.max(0, Math.ceil(data.due - wire.now));
  $("due").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left`;
  $("due").classList.toggle("soon", left <= 15);
}

$("learn").addEventListener("click", () => data && learn());
$("words").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = (event.submitter?.value || ($("secret")?.checked ? "secret: " : "")) + $("text").value;
  if (await (data.stage === "argue" ? act("argue", { text, publish: $("publish").checked }) : act("say", { text, manner: mannerOf(data, ticked) }))) showNews();
});
$("letter").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await act("message", { text: $("letter-text").value, to: $("letter-to").value })) $("letter-text").value = "";
});
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("words").requestSubmit();
});
setInterval(showClock, 500);
wire.watch();
