// The instructor's list of games, and the links.

import { commandField, deadlineField, drillField, occupantField } from "./class_fields.js";
import { ask, button, capital, dialog, h, sideTag, table, toast } from "./dom.js";
import { statusTag, turnOf } from "./staff.js";
import { token } from "./wire.js";

const SIDES = ["blue", "red"];

/** A link that others can use, even if this page was opened as localhost. */
function linkTo({ addresses }, link) {
  const local = ["localhost", "127.0.0.1"].includes(location.hostname) && addresses.length > 0;
  return `${local ? addresses[0] : location.origin}/go/${link}`;
}

/** Over plain HTTP on a network, a browser has no clipboard API, but still copies a selection. */
function copy(text, what) {
  const box = h("textarea.unseen", { readonly: true }, text), focused = document.activeElement;
  (document.querySelector("dialog[open]") ?? document.body).append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  focused?.focus();
  if (copied) toast(`${what} copied.`);
  else dialog("", "Copy this", (close) => [h("textarea.link", { rows: 6, readonly: true }, text), button("", "Close", close)]);
}

const form = (save, close, ...children) =>
  h("form.stack", { onsubmit: async (event) => (event.preventDefault(), (await save()) && close()) },
    children, h("div.row", h("button.primary", "Save"), button("", "Cancel", close)));

function settings(wire, game, current) {
  const [deadline, drill] = [deadlineField(current.deadline), drillField(current.drill)];
  dialog(".narrow", game ? `Game ${game.number}` : "All games in play", (close) =>
    form(() => wire.post("/settings", { game: game?.id, ...deadline.read(), ...drill.read() }), close,
      deadline.element, h("p.soft.small", "A side that runs out of time waits or holds. The clock stops while the model or the umpire has the move."), drill.element));
}

function manage(wire, sheet, game, side) {
  const seat = game.seats[side], path = `/games/${game.id}/${side}`, link = linkTo(sheet, seat.link);
  const occupant = occupantField(capital(side), sheet.agents, seat);
  const command = commandField(capital(side), game.assets[side], sheet.agents, sheet.usual[game.scenario] ?? sheet.agents[0], seat.command);
  const revoke = () => ask("Revoke this link?", "It stops working at once, and the seat gets a new one.", "Revoke",
    async () => (await wire.post(`${path}/revoke`, {})) && toast("Revoked. Copy the new link from the list."));
  dialog("", `Game ${game.number}: ${capital(side)}'s seat`, (close) =>
    form(() => wire.post(`${path}/seat`, { ...occupant.read(), ...command.read() }), close,
      occupant.element, h("p.soft.small", "An agent takes over from the next move, and you can give the seat back later."),
      h("details", { open: Boolean(seat.command) }, h("summary", "Share command with an agent"), command.element),
      h("div.row.rule", h("input.link.grow", { value: link, readonly: true, "aria-label": "Link" }),
        button("", "Copy", () => copy(link, "Link")), button("", "Revoke", () => (close(), revoke())))));
}

export function drawGames(wire, sheet) {
  const { games } = sheet, live = games.filter((game) => game.stage !== "over");
  if (!games.length) return h("p.empty.soft", "No games yet. Make some under New games.");
  const allPaused = live.length > 0 && live.every((game) => game.paused);
  const everyLink = (live.length ? live : games).flatMap((game) => SIDES.flatMap((side) =>
    game.seats[side].students.map((name) => `${name}\tGame ${game.number}\t${capital(side)}\t${linkTo(sheet, game.seats[side].link)}`)));
  const named = (game, label) => ({ "aria-label": `${label}, game ${game.number}`, "data-key": `${game.id} ${label}` });

  function seat(game, side) {
    const { agent, students, link } = game.seats[side];
    return h("div.row", h("span.who", agent && h("span.tag", "agent"), ` ${game.who[side]}`),
      (students.length > 0 || !agent) && button(".slim", "Copy link", () => copy(linkTo(sheet, link), "Link"), named(game, `Copy link for ${side}`)),
      button(".slim", "Seat…", () => manage(wire, sheet, game, side), named(game, `Seat of ${side}`)));
  }
  const controls = (game) => h("div.row", game.stage === "over"
    ? h("a.button.slim", { href: `/go/${token}/review/${game.id}`, target: "_blank", ...named(game, "Review") }, "Review")
    : [button(".slim", game.paused ? "Resume" : "Pause", () => wire.post("/settings", { game: game.id, paused: !game.paused }),
         { ...named(game, game.paused ? "Resume" : "Pause"), "data-key": `${game.id} pause` }),
       button(".slim", "Settings…", () => settings(wire, game, game), named(game, "Settings"))]);
  const notes = (game) => [turnOf(game), game.stage !== "over" && game.deadline && `${game.deadline} s a move`, game.drill && "drill"].filter(Boolean).join(" · ");
  return [
    h("div.row",
      button(".primary", "Copy all links", () => copy(everyLink.join("\n"), "Names and links")),
      h("span.soft.small.grow", "Whoever has a link has the seat, so send each only to its student."),
      button("", allPaused ? "Resume all" : "Pause all", () => wire.post("/settings", { paused: !allPaused }), { disabled: !live.length, "data-key": "pause all" }),
      button("", "Deadline and drill…", () => settings(wire, null, live[0]), { disabled: !live.length })),
    table(".games", ["Game", sideTag("blue"), sideTag("red"), "Now", ""], games.map((game) => [
      [h("b", String(game.number)), h("p.soft.small", game.scenario)], seat(game, "blue"), seat(game, "red"),
      [statusTag(game), h("p.soft.small", notes(game))], controls(game),
    ])),
  ];
}

export function drawLinks(wire, sheet) {
  async function revoke(role) {
    const renewed = await wire.post(`/links/${role}/revoke`, {});
    if (renewed && role === "instructor") location.replace(`/go/${renewed.link}`);
  }
  const about = {
    umpire: "Opens the console, which shows every game's secrets. Give it to nobody who is playing.",
    instructor: "Opens this page, which holds every link. Keep its address off the projector.",
  };
  return Object.entries(about).map(([role, text]) => h("div.row",
    h("div.grow", h("h3", `The ${role}'s link`), h("p.soft.small", text)),
    button("", "Copy", () => copy(linkTo(sheet, sheet.links[role]), "Link"), { "aria-label": `Copy the ${role}'s link` }),
    button("", "Revoke", () => ask(`Revoke the ${role}'s link?`, "It stops working at once, and a new one is made.", "Revoke", () => revoke(role)), { "aria-label": `Revoke the ${role}'s link` })));
}
