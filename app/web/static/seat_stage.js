// The middle of a player's page: whatever the game now asks of the seat.

import { ask, button, capital, check, counted, h, lines } from "./dom.js";
import { token } from "./wire.js";

const Other = ({ audience }) => audience; // whoever may reply, at the start of a sentence
const other = ({ audience, labels }) => (Object.values(labels).includes(audience) ? audience : audience.toLowerCase());
export const mannerOf = ({ box }, ticked) => (ticked ? box.manner : "");
export const withManner = ({ box }, ticked) => (ticked ? `, with ${box.name}` : "");

export const PUBLISH = "Publish any private fact that I cite. Otherwise it counts for nothing";

export const PROMPTS = {
  move: ({ final_call, turn }) => (final_call ? "Your final call" : turn?.unit ? `Your move: ${turn.unit}` : "Your move"),
  report: ({ role }) => `Your report: ${role}`,
  reported: () => "The commander has your report",
  partner: () => "Your partner is choosing",
  reading: () => "Your move is being read",
  confirm: () => "Is this what you meant?",
  replying: (data) => `${Other(data)} may argue ${data.in_words ? "for or " : ""}against your move`,
  argue: (data) => (data.in_words ? `Argue for or against ${data.mover}'s action` : `Argue against ${data.mover}'s open move`),
  weighing: () => "The arguments are being weighed",
  rolled: () => "Your move has been ruled on",
  umpire: () => "With the umpire",
  waiting: (data) => `Waiting for ${Object.keys(data.labels).length > 2 ? "the other sides" : other(data)}`,
  agent: () => "An agent has your seat",
  over: () => "The game is over",
};

const waiting = (...children) => h("div.empty.stack", h("div.spinner"), children);
const quoted = ({ text }) => text && h("blockquote", text);

function place({ ahead, loading }) {
  const where = ahead ? `You are number ${ahead + 1} in the queue, behind ${counted(ahead, "other")}.` : "The model is working on it now.";
  return h("p", { role: "status" }, loading ? "The model is still starting. Your place in the queue is kept." : where);
}

const ways = (data, act) => [
  button("", "Withdraw", () => act("withdraw")),
  data.has_umpire && !data.by_code && button("", "Ask the umpire instead", () => act("refer")),
];

/** With the game's box ticked, each button either carries its manner or is off. */
function orders(data, { act, tick }, ticked) {
  const { step, box } = data, mayTick = data.orders.some(({ buttons }) => buttons.some((choice) => choice.ticked));
  function choose(choice) {
    const { order, payoff, warning } = (ticked && choice.ticked) || choice, label = choice.label + withManner(data, ticked && choice.ticked);
    const refusal = choice.refusal ?? (ticked && !choice.ticked ? `This order cannot carry ${box.name}. Untick Add ${box.name} to give it.` : null);
    const send = () => act("order", { step, text: order }), small = [choice.cost, payoff].filter(Boolean).join(", ");
    const words = label.split(choice.target ?? undefined).map((part, at) => [at > 0 && h("span.whole", choice.target), part]);
    return button("", [h("span", words), !refusal && small && h("span.payoff", small)], warning ? () => ask(`${label}?`, ...warning, send) : send,
      { disabled: Boolean(refusal), title: refusal, "data-key": order, "data-order": order });
  }
  function row(group) {
    const refusals = group.buttons.map((choice) => choice.refusal), none = refusals.every(Boolean);
    return h("div.order", { role: "group", "aria-label": group.title },
      h("div", h("h3", group.title, " ", group.cost && h("span.tag", group.cost)),
        h(`p.small.${none ? "why" : "soft"}`, none ? refusals[0] : group.help),
        !none && refusals.some(Boolean) && h("p.small.why", refusals.find(Boolean))),
      !none && h(`div.targets.${group.buttons.some((choice) => choice.warning) ? "wordy" : ""}`, group.buttons.map(choose)));
  }
  const shown = data.orders
    .map((group) => ({ ...group, buttons: group.buttons.filter((choice) => !choice.partners) }))
    .filter(({ buttons }) => buttons.some((choice) => !data.final_call || !choice.refusal));
  const { hand_over: asset, may_finish: mayFinish } = data.turn ?? {};
  return h("div",
    mayTick && check(`Add ${box.name} ${box.purpose}`, h("input", { type: "checkbox", checked: ticked, onchange: ({ target }) => tick(target.checked) })),
    shown.map(row),
    (asset || mayFinish) && h("div.row.rule",
      mayFinish && button("", `End the turn${withManner(data, ticked)}`, () => act("finish", { step, manner: mannerOf(data, ticked) })),
      mayFinish && h("span.soft.small.grow", "Your remaining assets wait or hold."),
      asset && button("", `Leave ${asset} to your partner`, () => act("hand_over", { step }), { disabled: ticked, title: ticked ? `Your partner decides on ${box.name}. Untick Add ${box.name} first.` : "For this turn only" })));
}

/** The box for an open move holds the very lines that the opponent is sent. */
function confirm(data, { act }) {
  const { step, secret } = data, publish = h("input", { type: "checkbox", checked: data.publish });
  const declared = data.declaration.length > 0 && h("div.note.warn.stack.tight.declaration",
    h("p.eyebrow", `${secret ? `If you tell ${other(data)}, it` : Other(data)} will read ${secret || !data.in_words ? "exactly this" : "your action, your reasons and the result"}`),
    (secret || !data.in_words) && h("div.stack.tight.declared", lines(data.declaration)),
    data.may_publish && check(PUBLISH, publish),
    secret && h("p", button("", `Confirm, and tell ${other(data)}`, () => act("confirm", { step, open: true, publish: publish.checked }))));
  return h("div.stack", { "data-keep": true },
    quoted(data),
    h("div.note.info.stack.tight.reading", lines(data.lines.map(capital))),
    !secret && declared,
    h("div.row", button(".primary", "Confirm", () => act("confirm", { step, publish: publish.checked && !secret })), ways(data, act)),
    secret && declared);
}

function rolled(data, { act, challenge }) {
  const ruling = data.rulings.find(({ number }) => number === data.ruling), { step } = data;
  return [
    h("div.note.info.stack.tight.result", lines(data.last_move)),
    h("div.row", button(".primary", "Go on", () => act("go_on", { step })), button("", "Challenge it", () => challenge(ruling)),
      h("span.soft.small", `${Other(data)} sees nothing of it until you go on.`)),
    h("details.small", h("summary", "The whole ruling"), h("div.stack.tight", lines(ruling.lines))),
  ];
}

const umpiresTask = ({ challenged, by_hand: byHand }) =>
  challenged ? `The umpire is hearing your challenge to ruling ${challenged}.` : byHand ? "The umpire will rule on this by hand." : "The umpire is reviewing the ruling.";

const STAGES = {
  move: orders,
  report: () => null,
  reported: () => null,
  reading: (data, { act }) => [quoted(data), waiting(place(data), h("div.row", ways(data, act)))],
  confirm,
  replying: (data) => waiting(h("p", `Your move is open, so ${other(data)} may reply before it is weighed.`)),
  argue: (data) => h("div.note.warn.stack.tight.declared", lines([...data.exception, ...data.replies])),
  weighing: (data) => [quoted(data), waiting(place(data))],
  umpire: (data) => [quoted(data), waiting(h("p", umpiresTask(data)))],
  rolled,
  waiting: () => waiting(h("p.soft", "This page changes by itself when it is your turn.")),
  partner: () => waiting(h("p.soft", "Its orders will appear here.")),
  agent: () => h("p.soft", "The instructor has handed this seat to an agent, and can give it back."),
  over: (data) => h("div.empty.stack", h("p", data.ending), h(data.in_words ? "p" : "h2", data.verdict),
    h("a.button.primary", { href: `${token}/review/mine` }, "Open the after-action review")),
};

/** Each step has buttons of its own, so neither a held key nor a late click reaches the next. */
export const drawStage = (data, seat, ticked) =>
  data.paused ? h("p.empty.soft", "The clock is stopped, and nothing is lost.")
    : h("div.stack", { "data-key": `${data.stage} ${data.step}` }, STAGES[data.stage](data, seat, ticked));
