// The staff's brief on a player's page, and the report of a student in a role.

import { $, button, capital, check, dialog, field, h, lines, select, table } from "./dom.js";

const VERDICTS = { go: [".good", "Go"], concern: [".warn", "Concern"], stop: [".stop", "STOP"] };
const LABELS = ["assumption", "computed", "doctrine"];
const NO_ANSWER = "Nothing in its figures or its doctrine bears on that.";

const labelled = ({ text, label, source }) => [text, " ", h(`span.label.${label.split(" ")[0]}`, source ? `${label}: ${source}` : label)];
const statements = (list) => h("ul.plain.statements", list.map((each) => h("li", labelled(each))));

function matrix({ columns, courses }, choose) {
  const row = (course) => [
    [h(course.recommended ? "b" : "span", course.words), course.recommended && [" ", h("span.tag", "recommended")], course.stopped && [" ", h("span.tag.stop", "STOP")]],
    ...columns.map((column) => h("span.number", course[column].replace(/^-/, "−"))),
    lines(course.risks),
    choose && button(`.slim${course.recommended ? ".primary" : ""}`, course.draft ? "Write" : "Order", () => choose(course), { "aria-label": `${course.draft ? "Write" : "Order"}: ${course.words}` }),
  ].slice(0, choose ? undefined : -1);
  return table(".small.matrix", ["Course of action", ...columns.map(capital), "Risks", ...(choose ? [""] : [])], courses.map(row), courses.map(({ key }) => key));
}

function assessment(role, flag) {
  const [style, word] = VERDICTS[role.verdict] ?? ["", "No report yet"];
  const received = ({ sender, title, text }) => h("li.received",
    h("span", h("b", `From ${title}: `), text ? labelled({ text, label: "assumption" }) : "nothing."),
    text && flag && button(".slim", "Flag", () => flag(sender, role.name), { "aria-label": `Flag as wrong: from ${title} to ${role.title}` }));
  return h("div.role.stack.tight", { "data-key": role.name },
    h("div.row", h("h3", role.title), h("span.soft", role.student || role.phase), h(`span.tag.push${style}`, word)),
    role.received.length > 0 && h("ul.plain.statements", role.received.map(received)),
    statements(role.statements));
}

function question(roles, act) {
  const who = select(roles.map(({ name, title }) => [name, title]), roles[0].name, { "aria-label": "The role to ask" });
  const text = h("input.grow", { maxlength: 300, required: true, "aria-label": "Your question", placeholder: "A question costs nothing" });
  async function onsubmit(event) {
    event.preventDefault();
    if (await act("ask", { to: who.value, text: text.value })) text.value = "";
  }
  return h("form.row", { "data-keep": true, "data-key": roles.map(({ name }) => name).join(), onsubmit }, who, text, h("button.slim", "Ask"));
}

/** What the commander needs first: the courses, the dissent and the red team. */
export function drawDecision([brief, step, commands], { order }) {
  if (!brief) return null;
  function choose({ key, draft }) {
    if (!draft) return order(key, step);
    $("text").value = draft;
    $("text").focus();
  }
  return h("div.stack.tight.decision",
    h("p.eyebrow", "Your staff's brief"),
    matrix(brief, commands && choose), h("p.soft.small", brief.caption),
    brief.dissent.length > 0 && h("div.note.warn.small", h("b", "Dissent"), lines(brief.dissent)),
    brief.red_team.length > 0 && h("div.note.small", h("b", "Red team"), statements(brief.red_team)));
}

export function drawRoles([brief, step], { act }) {
  if (!brief) return null;
  const flag = brief.may_flag && ((sender, to) => act("flag", { step, sender, to }));
  return h("div.stack.tight.small",
    h("div.roles", brief.roles.map((role) => assessment(role, flag))),
    brief.checks.map((line) => h("p.note.info", { role: "status" }, line)),
    h("div.soft", h("b", "Critique: "), brief.critique.join(" ")),
    brief.questions.map(({ title, text, answer }, number) => h("div.note", { "data-key": `question ${number}` },
      h("p", h("b", `To ${title}: `), text), answer.length ? statements(answer) : h("p.soft", NO_ANSWER))),
    question(brief.roles, act));
}

export function passStop(words, step, act) {
  const why = h("textarea", { rows: 3, maxlength: 300, required: true });
  dialog(".narrow", "Pass the STOP?", (close) =>
    h("form.stack", { onsubmit: async (event) => (event.preventDefault(), (await act("override", { step, text: why.value })) && close()) },
      h("blockquote", words), field("Your reason, which goes into the record", why),
      h("div.row", h("button.primary", "Pass it"), button("", "Cancel", close))));
}

/** The form is kept as the student has it, until its worksheet changes. */
export function drawReport([sheet, courses], { act }) {
  if (!sheet) return null;
  const boxes = sheet.lines.map(() => h("input", { type: "checkbox" }));
  const own = [1, 2].map((n) => [
    h("input.grow", { maxlength: 300, "aria-label": `Your statement ${n}` }),
    select(LABELS.map((label) => [label, capital(label)]), LABELS[0], { "aria-label": `The label of statement ${n}` })]);
  const verdict = select(sheet.verdicts.map((each) => [each, VERDICTS[each][1]]), "go");
  const course = select([["", "None"], ...courses], "", { required: sheet.recommends });
  function onsubmit(event) {
    event.preventDefault();
    const quoted = sheet.lines.filter((_, at) => boxes[at].checked).map(({ label, text }) => [label, text]);
    const written = own.filter(([text]) => text.value.trim()).map(([text, label]) => [label.value, text.value]);
    act("report", { lines: [...quoted, ...written], verdict: verdict.value, course: course.value });
  }
  return h("form.stack.tight.small", { "data-keep": true, "data-key": JSON.stringify([sheet, courses]), onsubmit },
    h("p", `Tick what matters, up to six lines in all. ${sheet.hands_to.length ? `It goes to ${sheet.hands_to.join(" and ")}, and` : "It goes"} to the commander.`),
    h("fieldset", { "aria-label": "Your worksheet" }, sheet.lines.map((line, at) => check(h("span", labelled(line)), boxes[at]))),
    h("b", "In your own words. Code checks each label"), own.map((pair) => h("div.row", pair)),
    h("div.fields", !sheet.recommends && field("Verdict", verdict),
      field(sheet.recommends ? "The course that you recommend" : "The course that you prefer or, without Go, object to", course)),
    h("p", h("button.primary", "Send report")));
}
