// The middle of a player's page: whatever the game now asks of the seat.

import { ask, button, capital, check, counted, h, lines } from "./dom.js";
import { token } from "./wire.js";

const other = ({ side }) => (side === "blue" ? "Red" : "Blue");

export const PUBLISH = "Publish any private fact that I cite. Otherwise it counts for nothing";

export const PROMPTS = {
  move: ({ final_call, side, turn }) =>
    final_call ? "Your final call" : turn && side === "red" ? `Your move: ${turn.slots.find(({ state }) => state === "now")?.name}` : "Your move",
  partner: () => "Your partner is choosing",
  reading: () => "Your move is being read",
  confirm: () => "Is this what you meant?",
  replying: (sheet) => `${other(sheet)} may argue against your move`,
  argue: (sheet) => `Argue against ${other(sheet)}'s open move`,
  weighing: () => "The arguments are being weighed",
  rolled: () => "Your move has been ruled on",
  umpire: () => "With the umpire",
  waiting: (sheet) => `Waiting for ${other(sheet)}`,
  agent: () => "An agent has your seat",
  over: () => "The game is over",
};

const waiting = (...children) => h("div.empty.stack", h("div.spinner"), children);
const quoted = ({ text }) => text && h("blockquote", text);

function place({ ahead, loading }) {
  const where = ahead ? `You are number ${ahead + 1} in the queue, behind ${counted(ahead, "other")}.` : "The model is working on it now.";
  return h("p", { role: "status" }, loading ? "The model is still starting. Your place in the queue is kept." : where);
}

const ways = (sheet, act) => [
  button("", "Withdraw", () => act("withdraw")),
  sheet.has_umpire && !sheet.by_code && button("", "Ask the umpire instead", () => act("refer")),
];

/** With ECM ticked, each button either carries it or is off. */
function orders(sheet, { act, jam }, ecm) {
  const { step } = sheet, mayJam = sheet.orders.some(({ buttons }) => buttons.some((choice) => choice.ecm));
  function choose({ kind }, choice) {
    const { order, payoff } = (ecm && choice.ecm) || choice, label = choice.label + (ecm && choice.ecm ? ", with ECM" : "");
    const refusal = choice.refusal ?? (ecm && !choice.ecm ? "This order cannot carry ECM. Untick Add ECM to give it." : null);
    const send = () => act("order", { step, text: order });
    const give = kind === "accuse" ? () => ask(`${label}?`, `That ends the game. You score ${payoff}.`, "Accuse, and end the game", send) : send;
    return button("", [h("span", label.split(/(SENTINEL-\d+)/).map((part, at) => (at % 2 ? h("span.whole", part) : part))), !refusal && payoff && h("span.payoff", payoff)], give,
      { disabled: Boolean(refusal), title: refusal, "data-key": order, "data-order": order });
  }
  function row(group) {
    const refusals = group.buttons.map((choice) => choice.refusal), none = refusals.every(Boolean);
    return h("div.order", { role: "group", "aria-label": group.title },
      h("div", h("h3", group.title, " ", group.cost && h("span.tag", group.cost)),
        h(`p.small.${none ? "why" : "soft"}`, none ? refusals[0] : group.help),
        !none && refusals.some(Boolean) && h("p.small.why", refusals.find(Boolean))),
      !none && h(`div.targets.${group.kind === "accuse" ? "wordy" : ""}`, group.buttons.map((choice) => choose(group, choice))));
  }
  const shown = sheet.orders
    .map((group) => ({ ...group, buttons: group.buttons.filter((choice) => !choice.partners) }))
    .filter(({ buttons }) => buttons.some((choice) => !sheet.final_call || !choice.refusal));
  const { hand_over: asset, may_finish: mayFinish } = sheet.turn ?? {};
  return h("div",
    mayJam && check("Add ECM to jam this sweep", h("input", { type: "checkbox", checked: ecm, onchange: ({ target }) => jam(target.checked) })),
    shown.map(row),
    (asset || mayFinish) && h("div.row.rule",
      mayFinish && button("", `End the turn${ecm ? ", with ECM" : ""}`, () => act("finish", { step, ecm })),
      mayFinish && h("span.soft.small.grow", "Your remaining assets wait or hold."),
      asset && button("", `Leave ${asset} to your partner`, () => act("hand_over", { step }), { disabled: ecm, title: ecm ? "Your partner decides on ECM. Untick Add ECM first." : "For this turn only" })));
}

/** The box for an open move holds the very lines that the opponent is sent. */
function confirm(sheet, { act }) {
  const { step, secret } = sheet, publish = h("input", { type: "checkbox", checked: sheet.publish });
  const declared = sheet.declaration.length > 0 && h("div.note.warn.stack.tight.declaration",
    h("p.eyebrow", `${secret ? `If you tell ${other(sheet)}, it` : other(sheet)} will read exactly this`),
    h("div.stack.tight.declared", lines(sheet.declaration)),
    sheet.may_publish && check(PUBLISH, publish),
    secret && h("p", button("", `Confirm, and tell ${other(sheet)}`, () => act("confirm", { step, open: true, publish: publish.checked }))));
  return h("div.stack", { "data-keep": true },
    quoted(sheet),
    h("div.note.info.stack.tight.reading", lines(sheet.lines.map(capital))),
    !secret && declared,
    h("div.row", button(".primary", "Confirm", () => act("confirm", { step, publish: publish.checked && !secret })), ways(sheet, act)),
    secret && declared);
}

function rolled(sheet, { act, challenge }) {
  const ruling = sheet.rulings.find(({ number }) => number === sheet.ruling), { step } = sheet;
  return [
    h("div.note.info.stack.tight.result", lines(sheet.last_move)),
    h("div.row", button(".primary", "Go on", () => act("go_on", { step })), button("", "Challenge it", () => challenge(ruling)),
      h("span.soft.small", `${other(sheet)} sees nothing of it until you go on.`)),
    h("details.small", h("summary", "The whole ruling"), h("div.stack.tight", lines(ruling.lines))),
  ];
}

const umpiresTask = ({ challenged, by_hand: byHand }) =>
  challenged ? `The umpire is hearing your challenge to ruling ${challenged}.` : byHand ? "The umpire will rule on this by hand." : "The umpire is reviewing the ruling.";

const STAGES = {
  move: orders,
  reading: (sheet, { act }) => [quoted(sheet), waiting(place(sheet), h("div.row", ways(sheet, act)))],
  confirm,
  replying: (sheet) => waiting(h("p", `Your move is open, so ${other(sheet)} may reply before it is weighed.`)),
  argue: (sheet) => h("div.note.warn.stack.tight.declared", lines(sheet.exception)),
  weighing: (sheet) => [quoted(sheet), waiting(place(sheet))],
  umpire: (sheet) => [quoted(sheet), waiting(h("p", umpiresTask(sheet)))],
  rolled,
  waiting: () => waiting(h("p.soft", "This page changes by itself when it is your turn.")),
  partner: () => waiting(h("p.soft", "Its orders will appear here.")),
  agent: () => h("p.soft", "The instructor has handed this seat to an agent, and can give it back."),
  over: (sheet) => h("div.empty.stack", h("p", sheet.ending), h("h2", sheet.verdict),
    h("a.button.primary", { href: `${token}/review/mine` }, "Open the after-action review")),
};

/** Each step has buttons of its own, so neither a held key nor a late click reaches the next. */
export const drawStage = (sheet, seat, ecm) =>
  sheet.paused ? h("p.empty.soft", "The clock is stopped, and nothing is lost.")
    : h("div.stack", { "data-key": `${sheet.stage} ${sheet.step}` }, STAGES[sheet.stage](sheet, seat, ecm));
