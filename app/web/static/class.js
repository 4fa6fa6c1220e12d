// The instructor's page.

import { drawControls, drawGames } from "./class_games.js";
import { drawLinks } from "./class_links.js";
import { setUp } from "./class_new.js";
import { drawOversight } from "./class_oversight.js";
import { $, h, patch, region } from "./dom.js";
import { modelState } from "./staff.js";
import { Wire } from "./wire.js";

const wire = new Wire("class", draw);
let sheet = null;

function show(tab) {
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== tab;
  for (const each of document.querySelectorAll("[data-tab]")) each.setAttribute("aria-current", each.dataset.tab === tab);
}

function draw(next) {
  const first = !sheet;
  sheet = next;
  if (first) {
    setUp(wire, () => sheet, () => show("games"));
    show(sheet.games.length || sheet.unreadable.length ? "games" : "new");
  }
  const { games, model } = sheet, over = games.filter((game) => game.stage === "over").length;
  const students = new Set(games.flatMap(({ seats }) => [...seats.blue.students, ...seats.red.students]));
  const warnings = [
    ...games.filter((game) => game.problem).map((game) => `Game ${game.number}: ${game.problem}`),
    ...sheet.unreadable.map((problem) => `Left out: ${problem}`),
    ...(model.state === "down" ? [`The model is down, so the umpire rules by hand. ${model.detail}`] : []),
  ];
  region("name", sheet.name, String);
  region("top", sheet.links.umpire, (link) => [
    h("a.button", { href: link, target: "_blank" }, "Open the umpire's console"),
    h("a.button", { href: `${wire.base}/results.csv`, download: "results.csv" }, "Export CSV"),
  ]);
  region("warnings", warnings, () => warnings.map((text) => h("p.note.bad", { role: "alert" }, text)));
  region("tiles", [
    ["Students", String(students.size)], ["Games finished", `${over} of ${games.length}`],
    ["Rulings waiting", String(sheet.held)], ["Model", modelState(model), model.detail],
  ], (tiles) => tiles.map(([name, figure, title]) => h("div.card", { title }, h("span.eyebrow", name), h("b", figure))));
  patch($("controls"), drawControls(wire, sheet));
  region("games", games, () => drawGames(wire, sheet));
  region("oversight", sheet.oversight, drawOversight);
  patch($("links"), drawLinks(wire, sheet));
}

for (const each of document.querySelectorAll("[data-tab]")) each.addEventListener("click", () => show(each.dataset.tab));
wire.watch();
