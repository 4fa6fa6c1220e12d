// How a roster was read: which column was taken for what, and which rows were left out.

import { $, button, counted, field, h, listed, select, table } from "./dom.js";

const ROLES = { name: "Name", first: "First name", last: "Last name", id: "ID", email: "Email", team: "Team", side: "Side" };
const SEPARATORS = [["", "nothing: one name a line"], [",", "commas"], [";", "semicolons"], ["\t", "tabs"], ["|", "bars"]];

/** `changed` is called when the instructor overrules a guess. */
export function rosterReading(changed) {
  // Rows are remembered by their text, so that a choice outlasts a line added above it.
  let chosen = {}, seated = new Set(), top = null;
  const lines = () => $("roster").value.split("\n");

  function layout() {
    const all = lines(), first = all.find((line) => line.trim());
    if (first !== top) [chosen, top] = [{}, first]; // another roster
    const heading = chosen.heading === undefined ? null : all.indexOf(chosen.heading) + 1;
    return { ...chosen, heading, seated: all.flatMap((line, at) => (seated.has(line) ? [at + 1] : [])) };
  }

  function drawColumns({ separator, heading, top_rows, columns, samples }) {
    const choice = (id, label, pairs, value, choose) =>
      field(label, select(pairs, value, { id: `roster-${id}`, onchange: (event) => (choose(event.target.value), changed()) }));
    const role = ([key, label]) => choice(key, label, [["", "none"], ...samples.map((sample, at) => [at, sample])], columns[key] ?? "", (at) => {
      const others = Object.entries(columns).filter(([other, place]) => other !== key && String(place) !== at);
      chosen = { ...chosen, separator, columns: Object.fromEntries(at ? [...others, [key, Number(at)]] : others) };
    });
    return h("div.stack.tight", { role: "group", "aria-label": "How the roster was read" },
      h("p.eyebrow", "How it was read"),
      h("div.fields",
        choice("separator", "Columns are split by", SEPARATORS, separator, (value) => (chosen = { separator: value })),
        choice("heading", "Line of headings", [[0, "none"], ...top_rows.map(([line, text]) => [line, `${line}: ${text}`])], heading,
          (line) => (chosen = { separator, heading: lines()[line - 1] ?? null }))),
      separator && h("div.fields", Object.entries(ROLES).map(role)));
  }

  function drawLeftOut({ students, left_out }) {
    const seat = (line) => button(".slim", "Seat", () => (seated.add(lines()[line - 1]), changed()), { "aria-label": `Seat line ${line}` });
    const count = h("p", { role: "status" }, `${counted(students, "student")} read. ${left_out.length ? `${counted(left_out.length, "row")} left out:` : "No row was left out."}`);
    if (!left_out.length) return count;
    return h("div.note.warn.stack.tight", count, listed("Rows left out", table(".left-out", ["Line", "Row", "Why", ""],
      left_out.map(({ line, text, why, seatable }) => [String(line), text, `It ${why}.`, seatable && seat(line)]))));
  }

  /** `read` is the server's answer, or nothing for an empty roster. */
  function draw(read) {
    const focus = document.activeElement?.id;
    if (!read) [chosen, seated] = [{}, new Set()];
    $("roster-columns").replaceChildren(...(read ? [drawColumns(read)] : []));
    $("roster-left-out").replaceChildren(...(read && (read.students || read.left_out.length) ? [drawLeftOut(read)] : []));
    $("roster-columns").hidden = $("roster-left-out").hidden = !read;
    if (focus) $(focus)?.focus({ preventScroll: true });
  }

  return { layout, draw };
}
