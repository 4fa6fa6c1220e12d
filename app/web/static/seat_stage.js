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
  sheet.has_umpire && button("", "Ask the umpire instead", () => act("refer")),
];

function orders(sheet, act) {
  const ecm = h("input", { type: "checkbox" }), { step } = sheet;
  const mayJam = sheet.orders.some(({ buttons }) => buttons.some((choice) => choice.ecm));
  function give({ kind, help }, choice) {
    const send = () => act("order", { step, text: choice.order + (ecm.checked && choice.ecm ? " ecm" : "") });
    if (kind === "accuse") ask(`Accuse Red at SENTINEL-${choice.sentinel}?`, help, "Accuse, and end the game", send);
    else send();
  }
  function row(group) {
    const refusals = group.buttons.map((choice) => choice.refusal), none = refusals.every(Boolean);
    return h("div.order", { role: "group", "aria-label": group.title },
      h("div", h("h3", group.title, " ", group.cost && h("span.tag", group.cost)),
        h(`p.small.${none ? "why" : "soft"}`, none ? refusals[0] : group.help)),
      h("div.row.targets", group.buttons.map((choice) =>
        button("", choice.sentinel ? `SENTINEL-${choice.sentinel}` : group.title, () => give(group, choice), {
          disabled: Boolean(choice.refusal),
          title: choice.refusal,
          "data-key": null, // the focus must not come back to an order, where a held key would repeat it
          "data-order": choice.order,
          "aria-label": `${group.title}${choice.sentinel ? ` SENTINEL-${choice.sentinel}` : ""}`,
        }))));
  }
  const shown = sheet.orders
    .map((group) => ({ ...group, buttons: group.buttons.filter((choice) => !choice.partners) }))
    .filter(({ buttons }) => buttons.some((choice) => !sheet.final_call || !choice.refusal));
  const { hand_over: asset, may_finish: mayFinish } = sheet.turn ?? {}, once = { "data-key": null };
  return h("div", mayJam && check("Add ECM to jam this sweep, if the order leaves you shadowing or close", ecm), shown.map(row),
    (asset || mayFinish) && h("div.row.rule",
      mayFinish && button("", "End the turn", () => act("finish", { step }), { ...once, title: "Your remaining assets wait or hold" }),
      asset && button("", `Leave ${asset} to your partner`, () => act("hand_over", { step }), { ...once, title: "For this turn only" })));
}

function confirm(sheet, act) {
  const publish = h("input", { type: "checkbox" });
  return [
    quoted(sheet),
    h("div.note.info.stack.tight", lines(sheet.reading.map(capital))),
    sheet.may_publish && check(sheet.secret ? `If I tell ${other(sheet)}: ${PUBLISH}` : PUBLISH, publish),
    h("div.row",
      button(".primary", "Confirm", () => act("confirm", { publish: publish.checked && !sheet.secret })),
      sheet.secret && button("", `Confirm, and tell ${other(sheet)}`, () => act("confirm", { open: true, publish: publish.checked })),
      ways(sheet, act)),
  ];
}

const STAGES = {
  move: orders,
  reading: (sheet, act) => [quoted(sheet), waiting(place(sheet), h("div.row", ways(sheet, act)))],
  confirm,
  replying: (sheet) => waiting(h("p", `Your move is open, so ${other(sheet)} may reply before it is weighed.`)),
  argue: (sheet) => h("div.note.warn.stack.tight", lines(sheet.exception)),
  weighing: (sheet) => [quoted(sheet), waiting(place(sheet))],
  umpire: (sheet) => [quoted(sheet), waiting(h("p", sheet.by_hand ? "The umpire will rule on this by hand." : "The umpire is reviewing the ruling."))],
  waiting: () => waiting(h("p.soft", "This page changes by itself when it is your turn.")),
  partner: () => waiting(h("p.soft", "Its orders will appear here.")),
  agent: () => h("p.soft", "The instructor has handed this seat to an agent, and can give it back."),
  over: (sheet) => h("div.empty.stack", h("h2", sheet.verdict),
    h("p.soft", "See what was hidden, turn by turn."),
    h("a.button.primary", { href: `/go/${token}/review/mine` }, "Open the after-action review")),
};

export const drawStage = (sheet, act) =>
  sheet.paused ? h("p.empty.soft", "The clock is stopped, and nothing is lost.") : STAGES[sheet.stage](sheet, act);
