// Making games from a roster.

import { commandField, deadlineField, plantsField, occupantField } from "./class_fields.js";
import { rosterReading } from "./class_roster.js";
import { $, button, counted, h, lines, options, table, toast } from "./dom.js";

const MAX_FILE_BYTES = 500_000;

export function setUp(wire, data, created) {
  const [deadline, drill] = [deadlineField(null), plantsField(0)];
  let games = []; // for each, a field for each side
  let planned = new Map(); // the fields made for each of the roster's games, with any edits, or null once removed
  let commands = []; // a field for each side
  let offered = data().agents[0]; // the scenario's usual agent
  let filling = offered; // the agent that empty seats have now
  let typing, asked = Promise.resolve(), blocked = false;
  const reading = rosterReading(plan);

  const scenario = () => data().scenarios[$("scenario").value], labels = () => Object.values(scenario().labels);
  const seats = (names) => names.map((students, side) =>
    occupantField(labels()[side], data().agents, { students: students ?? [], agent: students?.length === 0 ? $("agent").value : null }));
  const problem = (message) => $("roster-problem").replaceChildren(...(message ? [h("p.note.bad", message)] : []));

  function draw() {
    const remove = (game) => button(".slim", "Remove", () => {
      games = games.filter((each) => each !== game);
      for (const [key, each] of planned) if (each === game) planned.set(key, null);
      draw();
    });
    $("seats").replaceChildren(games.length
      ? h("div.listed", table(".plan", ["Game", ...labels(), ""], games.map((game, index) => [String(index + 1), ...game.map((seat) => seat.element), remove(game)])))
      : h("p.empty.soft", "Type or paste a roster, and its games appear here. Any seat can take a student, a team or an agent."));
    $("create").textContent = games.length ? `Create ${counted(games.length, "game")}` : "Create games";
    $("create").disabled = blocked || !games.length;
    $("seats").hidden = blocked; // they are those of the roster as it was
  }

  function plan() {
    $("create").disabled = true;
    asked = asked.then(async () => {
      problem(null);
      const text = $("roster").value;
      const paired = text.trim() && (await wire.post("/roster", { text, pairing: $("pairing").value, layout: reading.layout(), scenario: $("scenario").value }, problem));
      reading.draw(paired);
      if (paired?.problem) problem(paired.problem);
      blocked = paired === null || Boolean(paired.problem);
      if (blocked) return draw();
      const before = planned, added = games.filter((game) => ![...before.values()].includes(game));
      planned = new Map();
      for (const names of paired ? paired.games : []) {
        let key = JSON.stringify(names);
        while (planned.has(key)) key += "+";
        planned.set(key, before.has(key) ? before.get(key) : seats(names));
      }
      games = [...planned.values(), ...added].filter(Boolean);
      draw();
    });
  }

  function chooseScenario() {
    const { agents, usual } = data(), name = $("scenario").value, { assets, stakes } = scenario(), sides = Object.entries(scenario().labels);
    commands = sides.map(([side, label]) => commandField(label, assets[side], agents, usual[name], null));
    $("sharing").hidden = !Object.values(assets).flat().length;
    if (Object.values(data().scenarios).some(({ staff }) => staff === $("staff").value)) $("staff").value = scenario().staff;
    chooseStaff();
    $("new-stakes").replaceChildren(...lines(stakes));
    const against = sides.length === 2 ? sides.map(([side, label]) => [side, `${label}, against the agent`]) : [];
    $("pairing").replaceChildren(...options([["pairs", "each other"], ...against], $("pairing").value));
    if (games[0]?.length !== sides.length) [games, planned] = [[], new Map()];
    for (const game of games) game.forEach((seat, side) => seat.relabel(sides[side][1]));
    $("new-commands").replaceChildren(...commands.map(({ element }) => element));
    if ($("agent").value === offered) $("agent").value = usual[name];
    offered = usual[name];
    chooseAgent();
  }

  function chooseStaff() {
    const roles = Object.entries(data().staffs[$("staff").value]?.roles ?? {});
    $("role").replaceChildren(...options([["", "Command"], ...roles.map(([role, title]) => [role, `${title}, under an agent`])], $("role").value));
    $("serving").hidden = !roles.length;
    $("proposing").hidden = !(scenario().advised || (roles.length && !scenario().in_words));
  }

  function chooseAgent() {
    for (const seat of games.flat()) seat.replaceAgent(filling, $("agent").value);
    filling = $("agent").value;
  }

  $("scenario").append(...options(Object.entries(data().scenarios).map(([name, { about }]) => [name, about ? `${name}: ${about}` : name])));
  $("agent").append(...options(data().agents.map((name) => [name, name])));
  $("staff").append(...options([["", "None"], ...Object.entries(data().staffs).map(([name, { about }]) => [name, about ? `${name}: ${about}` : name])]));
  $("staff").addEventListener("change", chooseStaff);
  $("scenario").addEventListener("change", () => (chooseScenario(), draw(), plan()));
  chooseScenario();
  $("new-deadline").append(deadline.element);
  $("new-drill").append(drill.element);
  $("roster").addEventListener("input", () => {
    $("create").disabled = true; // until the seats have caught up
    clearTimeout(typing);
    typing = setTimeout(plan, 250);
  });
  $("pairing").addEventListener("change", plan);
  $("agent").addEventListener("change", chooseAgent);
  $("file").addEventListener("change", () => {
    const [file] = $("file").files;
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) return problem(`${file.name} is too large for a roster.`);
    const reader = new FileReader(); // unlike file.text(), it heeds a UTF-16 byte order mark
    reader.onload = () => (($("roster").value = reader.result), plan());
    reader.onerror = () => problem(`${file.name} cannot be read.`);
    reader.readAsText(file);
  });
  $("add").addEventListener("click", () => (games.push(seats(labels().map((_, side) => (side ? [] : null)))), draw()));
  $("plan").addEventListener("submit", async (event) => {
    event.preventDefault();
    const role = $("role").value, commander = scenario().in_words ? offered : "staff";
    const occupant = ({ agent, students }, side) =>
      agent ? { agent } : role ? { agent: commander, officers: { [role]: students } } : { students, ...commands[side].read() };
    const made = await wire.post("/games", {
      scenario: $("scenario").value, umpire: $("umpired").checked, proposals: $("proposals").checked, staff: $("staff").value || null, after: data().games.length,
      games: games.map((game) => game.map((seat, side) => occupant(seat.read(), side))),
      ...deadline.read(), ...drill.read(),
    }, problem);
    if (!made) return;
    [games, planned, $("roster").value, $("file").value] = [[], new Map(), "", ""];
    problem(null);
    reading.draw(null);
    draw();
    created();
    toast(`${counted(made.games.length, "game")} created. Now hand out the links${deadline.read().deadline ? ", and start the clock when the class is ready" : ""}.`);
  });
  draw();
}
