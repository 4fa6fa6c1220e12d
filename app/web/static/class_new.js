// Making games from a roster.

import { commandField, deadlineField, drillField, occupantField } from "./class_fields.js";
import { $, button, counted, h, options, table, toast } from "./dom.js";

const MAX_FILE_BYTES = 500_000;

export function setUp(wire, sheet, created) {
  const [deadline, drill] = [deadlineField(null), drillField(0)];
  let games = []; // for each, Blue's field and Red's
  let commands = []; // Blue's field and Red's
  let offered = sheet().agents[0]; // the agent for empty seats, until the instructor chooses one
  let typing, asked = Promise.resolve();

  const seats = (names) => names.map((students, side) =>
    occupantField(side ? "Red" : "Blue", sheet().agents, { students: students ?? [], agent: students?.length === 0 ? $("agent").value : null }));
  const problem = (message) => $("roster-problem").replaceChildren(...(message ? [h("p.note.bad", message)] : []));

  function draw() {
    const remove = (game) => button(".slim", "Remove", () => ((games = games.filter((each) => each !== game)), draw()));
    $("seats").replaceChildren(games.length
      ? h("div.listed", table(".plan", ["", "Blue", "Red", ""], games.map((game, index) => [String(index + 1), game[0].element, game[1].element, remove(game)])))
      : h("p.empty.soft", "Type or paste a roster, and its games appear here. Any seat can take a student, a team or an agent."));
    $("create").textContent = games.length ? `Create ${counted(games.length, "game")}` : "Create games";
    $("create").disabled = !games.length;
  }

  function plan() {
    asked = asked.then(async () => {
      problem(null);
      const text = $("roster").value;
      const paired = text.trim() && (await wire.post("/roster", { text, pairing: $("pairing").value }, problem));
      games = paired ? paired.games.map(seats) : [];
      draw();
    });
  }

  function chooseScenario() {
    const { assets, agents, usual } = sheet(), name = $("scenario").value;
    commands = ["Blue", "Red"].map((label) => commandField(label, assets[name][label.toLowerCase()], agents, usual[name], null));
    $("new-commands").replaceChildren(...commands.map(({ element }) => element));
    for (const menu of [$("agent"), ...$("seats").querySelectorAll("select")]) {
      if (menu.value === offered) menu.value = usual[name];
    }
    offered = usual[name];
  }

  $("scenario").append(...options(Object.entries(sheet().scenarios).map(([name, about]) => [name, about ? `${name}: ${about}` : name])));
  $("agent").append(...options(sheet().agents.map((name) => [name, name])));
  $("scenario").addEventListener("change", chooseScenario);
  chooseScenario();
  $("new-deadline").append(deadline.element);
  $("new-drill").append(drill.element);
  $("roster").addEventListener("input", () => {
    $("create").disabled = true; // until the seats have caught up
    clearTimeout(typing);
    typing = setTimeout(plan, 250);
  });
  for (const id of ["pairing", "agent"]) $(id).addEventListener("change", () => $("roster").value.trim() && plan());
  $("file").addEventListener("change", async () => {
    const [file] = $("file").files;
    if (!file) return;
    if (file.size > MAX_FILE_BYTES) return problem(`${file.name} is too large for a roster.`);
    $("roster").value = await file.text();
    plan();
  });
  $("add").addEventListener("click", () => (games.push(seats([null, []])), draw()));
  $("plan").addEventListener("submit", async (event) => {
    event.preventDefault();
    const occupant = ({ agent, students }, side) => (agent ? { agent } : { students, ...commands[side].read() });
    const made = await wire.post("/games", {
      scenario: $("scenario").value, umpire: $("umpired").checked, after: sheet().games.length,
      games: games.map((game) => game.map((seat, side) => occupant(seat.read(), side))),
      ...deadline.read(), ...drill.read(),
    }, problem);
    if (!made) return;
    [games, $("roster").value, $("file").value] = [[], "", ""];
    problem(null);
    draw();
    created();
    toast(`${counted(made.games.length, "game")} created. Now hand out the links.`);
  });
  draw();
}
