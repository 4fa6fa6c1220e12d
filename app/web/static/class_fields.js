// Controls that the instructor meets both in making games and in changing them.

import { check, field, h, select } from "./dom.js";

const DEADLINES = [[0, "None"], [30, "30 seconds"], [60, "1 minute"], [120, "2 minutes"], [180, "3 minutes"], [300, "5 minutes"], [600, "10 minutes"], [86400, "1 day"]];
const PLANTS = [[0, "Off"], [0.2, "An error in 1 of 5"], [0.35, "An error in about 1 of 3"], [0.5, "An error in 1 of 2"], [1, "An error in every one"]];

/** `now` is undefined where games differ. With `onlyChanges`, a field that is left alone says nothing. */
function choice(label, pairs, now, key, onlyChanges) {
  const listed = pairs.some(([value]) => value === now) ? pairs : [now === undefined ? ["", "As each game has it"] : [now, String(now)], ...pairs];
  const control = select(listed, now), first = control.value;
  const read = () => (onlyChanges && control.value === first ? {} : { [key]: Number(control.value) || (key === "drill" ? 0 : null) });
  return { element: field(label, control), read };
}

export const deadlineField = (now, onlyChanges) => choice("Deadline for each move", DEADLINES, now === null ? 0 : now, "deadline", onlyChanges);
export const plantsField = (now, onlyChanges) => choice("Drill in scepticism: plant errors in draft rulings and a staff's hand-overs", PLANTS, now, "drill", onlyChanges);

/** The assets that a side's students command, and the agent that takes the others. */
export function commandField(label, assets, agents, usual, command) {
  const boxes = assets.map((name) => h("input", { type: "checkbox", checked: !command || command.assets.includes(name), "aria-label": `${label} commands ${name}` }));
  const partner = select([["", "None"], ...agents.map((name) => [name, name])], command?.partner ?? "", { "aria-label": `${label}'s partner` });
  const chosen = () => assets.filter((_, index) => boxes[index].checked);
  function update({ target }) {
    if (target === partner && !partner.value) boxes.forEach((box) => (box.checked = true));
    else if (!chosen().length) target.checked = true;
    else if (chosen().length < assets.length) partner.value ||= usual;
  }
  return {
    element: h("fieldset.stack.tight", { onchange: update },
      h("b.small", `${label}'s students command`), h("div.assets", assets.map((name, index) => check(name, boxes[index]))),
      field("Their partner, which takes the other assets", partner)),
    read: () => ({ assets: chosen(), partner: partner.value || null }),
  };
}

/** A seat's occupant: students by name, or an agent. */
export function occupantField(label, agents, { students, agent }) {
  const who = select([["", "Students"], ...agents.map((name) => [name, `Agent: ${name}`])], agent ?? "");
  const names = h("input", { value: students.join("; "), placeholder: "Name <ID>; Name" });
  function relabel(name) {
    who.setAttribute("aria-label", `${name}: who plays`);
    names.setAttribute("aria-label", `${name}: names`);
  }
  relabel(label);
  const update = () => ([names.hidden, names.required] = [Boolean(who.value), !who.value]);
  who.addEventListener("change", update);
  update();
  return {
    element: h("div.stack.tight", who, names),
    relabel,
    replaceAgent: (old, fresh) => who.value === old && (who.value = fresh),
    read: () => ({ agent: who.value || null, students: names.value.split(";").map((name) => name.trim()).filter(Boolean) }),
  };
}
