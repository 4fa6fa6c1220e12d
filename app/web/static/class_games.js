// The instructor's list of games.

import { commandField, deadlineField, plantsField, occupantField } from "./class_fields.js";
import { addressButton, copyAllLinks, copyLink } from "./class_links.js";
import { ask, button, check, counted, dialog, field, h, sideTag, table, toast } from "./dom.js";
import { sideHeadings, statusTag, turnOf } from "./staff.js";
import { token } from "./wire.js";

const CLOCK = { stopped: "clock not started", deserted: "clock waits for a player" };

const form = (save, close, ...children) =>
  h("form.stack", { onsubmit: async (event) => (event.preventDefault(), (await save()) && close()) },
    children, h("div.row", h("button.primary", "Save"), button("", "Cancel", close)));

/** For one `game`, or else for all of `games`. Only what the instructor changes is sent. */
function settings(wire, games, game) {
  const common = (key) => (games.every((each) => each[key] === games[0][key]) ? games[0][key] : undefined);
  const [deadline, drill] = [deadlineField(common("deadline"), true), plantsField(common("drill"), true)];
  dialog(".narrow", game ? `Game ${game.number}` : "All games in play", (close) => [
    game?.stage !== "over" && form(() => wire.post("/settings", { game: game?.id, ...deadline.read(), ...drill.read() }), close,
      deadline.element,
      h("p.soft.small", "It runs once you start the clock. A side that runs out of time is given its first legal order, such as to wait."),
      drill.element),
    game && h("div.row.rule", ending(wire, game, close), game.stage === "over" && button("", "Cancel", close)),
  ]);
}

function ending(wire, { id, number, deadline, clock, stage }, close) {
  const kept = "Its record is moved to the folder “removed”, and leaves the export.";
  const offer = (verb, act, detail) => button("", `${verb}…`, () => (close(), ask(`${verb} game ${number}?`, detail, verb, () => wire.post(`/games/${id}/${act}`, {}))));
  return [
    deadline && stage !== "over" && button("", clock === "on" ? "Stop its clock" : "Start its clock", () => (close(), wire.post("/settings", { game: id, clock: clock !== "on" }))),
    offer("Restart", "restart", `It begins again with new dice. The students and their links stay. ${kept}`),
    offer("Remove", "remove", `Its links stop working. ${kept}`),
  ];
}

function manage(wire, data, game, side) {
  const seat = game.seats[side], path = `/games/${game.id}/${side}`;
  const occupant = occupantField(game.labels[side], data.agents, seat);
  const command = commandField(game.labels[side], game.assets[side], data.agents, data.usual[game.scenario] ?? data.agents[0], seat.command);
  const respelled = h("input", { type: "checkbox" });
  const names = seat.roles.map(({ students }) => h("input", { value: students.join("; "), placeholder: "The engine" }));
  const officers = () => Object.fromEntries(seat.roles.map(({ name }, at) => [name, names[at].value.split(";").map((each) => each.trim()).filter(Boolean)]));
  const alone = Object.entries(game.seats).every(([other, { agent }]) => other === side || agent);
  const revoke = () => ask("Revoke this link?", "It stops working at once, with those of its staff, and each gets a new one.", "Revoke",
    async () => (await wire.post(`${path}/revoke`, {})) && toast("Revoked. Copy the new link from the list."));
  dialog("", `Game ${game.number}: ${game.labels[side]}'s seat`, (close) =>
    form(() => wire.post(`${path}/seat`, { ...occupant.read(), ...command.read(), officers: officers(), respelled: respelled.checked }), close,
      occupant.element,
      seat.students.length > 0 && check("The same students: I am only correcting a name or an ID", respelled),
      h("p.soft.small", alone
        ? "No other seat has a person. With agents in every one, the game moves only when you press Play a turn, so you can give the seat back."
        : "An agent takes over from the next move, and you can give the seat back later.",
      " A student who is replaced keeps their moves. Revoke the link to shut them out."),
      game.assets[side].length > 0 && h("details", { open: Boolean(seat.command) }, h("summary", "Share command with an agent"), command.element),
      names.length > 0 && h("details", { open: seat.roles.some(({ students }) => students.length) }, h("summary", "Students on its staff"),
        h("div.fields", seat.roles.map(({ title }, at) => field(title, names[at])))),
      h("div.row.rule", button("", "Copy link", () => copyLink(data, seat.link)), button("", "Revoke", () => (close(), revoke())))));
}

/** Each button keeps its place and its meaning, whatever the games do. */
export function drawControls(wire, data) {
  const live = data.games.filter((game) => game.stage !== "over"), timed = live.filter((game) => game.deadline);
  const idle = timed.filter((game) => game.clock !== "on");
  const all = (label, change, able) => button("", label, () => wire.post("/settings", change), { disabled: !able });
  return data.games.length > 0 && [
    h("div.row",
      button(".primary", "Copy all links", () => copyAllLinks(data)), addressButton(data),
      all("Pause all", { paused: true }, live.some((game) => !game.class_paused)),
      all("Resume all", { paused: false }, live.some((game) => game.class_paused)),
      all("Start the clock", { clock: true }, idle.length),
      all("Stop the clock", { clock: false }, timed.some((game) => game.clock !== "stopped")),
      button("", "Deadline and drill…", () => settings(wire, live), { disabled: !live.length })),
    h("p.soft.small.clip", idle.length ? `The clock is not running in ${counted(idle.length, "game")}.` : "Send each link only to its student."),
  ];
}

export function drawGames(wire, data) {
  const { games } = data;
  if (!games.length) return h("p.empty.soft", "No games yet. Make some under New games.");
  const named = (game, label) => ({ "aria-label": `${label}, game ${game.number}` });

  const bearers = new Map();
  for (const cells of games.flatMap(({ seats }) => Object.values(seats).flatMap((each) => each.cells))) {
    bearers.set(cells[0], (bearers.get(cells[0]) ?? new Set()).add(cells.join()));
  }

  function seat(game, heading, place) {
    const side = Object.keys(game.seats)[place];
    if (!side) return null;
    const { agent, students, cells, link, roles } = game.seats[side];
    // The page may be on a projector, so an ID shows only where a name is not enough.
    const who = !agent && cells.some(([name]) => bearers.get(name).size > 1) ? students.join(", ") : game.who[side];
    return [h("p.who", heading !== game.labels[side] && [sideTag(side, game.labels[side]), " "], agent && h("span.tag", "agent"), ` ${who}`), h("div.row",
      (students.length > 0 || !agent) && button(".slim", "Copy link", () => copyLink(data, link), named(game, `Copy link for ${game.labels[side]}`)),
      button(".slim", "Seat…", () => manage(wire, data, game, side), named(game, `Seat of ${game.labels[side]}`))),
      roles.filter((role) => role.students.length).map((role) => h("p.row.small", `${role.title}: ${role.cells.map(([name]) => name).join(", ")}`,
        button(".slim", "Copy link", () => copyLink(data, role.link), named(game, `Copy link for ${game.labels[side]}'s ${role.title}`))))];
  }
  function controls(game) {
    const { id, paused, stage, covered } = game, verb = paused ? "Resume" : "Pause";
    const play = (label, act) => button(".slim", label, () => wire.post(`/games/${id}/${act}`, {}), { ...named(game, label), disabled: paused });
    return h("div.row",
      button(".slim", "Settings…", () => settings(wire, [game], game), named(game, "Settings")),
      stage === "over" ? h("a.button.slim", { href: `${token}/review/${id}`, target: "_blank", ...named(game, "Review") }, "Review")
        : button(".slim", verb, () => wire.post("/settings", { game: id, paused: !paused }), { ...named(game, verb), "data-key": "pause" }),
      stage !== "over" && covered && [play("Play a turn", "play-turn"), play("Play it out", "play-out")]);
  }
  const notes = (game) => [turnOf(game), game.stage !== "over" && game.deadline && (CLOCK[game.clock] ?? `${game.deadline} s a move`), game.drill && "drill"].filter(Boolean).join(" · ");
  const headings = sideHeadings(games);
  return table(".games", ["Game", ...headings, "Now", ""], games.map((game) => [
    [h("b", String(game.number)), h("p.soft.small.clip", game.scenario)], ...headings.map((heading, place) => seat(game, heading, place)),
    [statusTag(game), h("p.soft.small.clip", notes(game))], controls(game),
  ]), games.map((game) => game.id));
}
