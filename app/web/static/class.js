// The instructor's page.

import { drawControls, drawGames } from "./class_games.js";
import { drawLinks } from "./class_links.js";
import { setUp } from "./class_new.js";
import { drawOversight } from "./class_oversight.js";
import { $, h, patch, region } from "./dom.js";
import { modelState, sideHeadings } from "./staff.js";
import { Wire } from "./wire.js";

const wire = new Wire("class", draw);
let data = null;

function show(tab) {
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== tab;
  for (const each of document.querySelectorAll("[data-tab]")) each.setAttribute("aria-current", each.dataset.tab === tab);
}

function draw(next) {
  const first = !data;
  data = next;
  if (first) {
    setUp(wire, () => data, () => show("games"));
    show(data.games.length || data.unreadable.length ? "games" : "new");
  }
  const { games, model } = data, over = games.filter((game) => game.stage === "over").length;
  const students = new Set(games.flatMap(({ seats }) => Object.values(seats).flatMap((seat) => seat.students)));
  const warnings = [
    ...games.filter((game) => game.problem).map((game) => `Game ${game.number}: ${game.problem}`),
    ...data.unreadable.map((problem) => `Left out: ${problem}`),
    ...(model.state === "down" ? [`The model is down, so the umpire rules by hand. ${model.detail}`] : []),
  ];
  region("name", data.name, String);
  region("top", data.links.umpire, (link) => [
    h("a.button", { href: link, target: "_blank" }, "Open the umpire's console"),
    h("a.button", { href: `${wire.base}/results.csv`, download: "results.csv" }, "Export CSV"),
    h("a.button", { href: `${wire.base}/standings.csv`, download: "standings.csv" }, "Export against the solver"),
  ]);
  region("warnings", warnings, () => warnings.map((text) => h("p.note.bad", { role: "alert" }, text)));
  region("tiles", [
    ["Students", String(students.size)], ["Games finished", `${over} of ${games.length}`],
    ["Rulings waiting", String(data.held)], ["Model", modelState(model), model.detail],
  ], (tiles) => tiles.map(([name, figure, title]) => h("div.card", { title }, h("span.eyebrow", name), h("b", figure))));
  patch($("controls"), drawControls(wire, data));
  region("games", games, () => drawGames(wire, data));
  region("oversight", [data.oversight, sideHeadings(games.filter(({ labels }) => "blue" in labels))], drawOversight);
  patch($("links"), drawLinks(wire, data));
}

for (const each of document.querySelectorAll("[data-tab]")) each.addEventListener("click", () => show(each.dataset.tab));
wire.watch();
