// Writing to the players. The form names its game and readers, and each game keeps its own text.

import { $, button, capital, check, h, options, region, toast } from "./dom.js";

const BLANK = { kind: "inject", to: "", idea: "", text: "" };

export function composer(wire, umpire) {
  const unsent = new Map(), asked = new Map(); // by game: its fields, and the draft after which one is awaited
  let game = null, truth = null, model = null;

  const fields = () => Object.fromEntries(Object.keys(BLANK).map((name) => [name, $(name).value]));
  const everyone = () => (Object.keys(game.labels).length > 2 ? "all" : "both");
  const readers = (to, { labels } = game) => labels[to] ?? `${to} sides`;

  function show(next, itsTruth, itsModel) {
    [truth, model] = [itsTruth, itsModel];
    const switched = next?.id !== game?.id;
    if (switched && game) unsent.set(game.id, fields());
    game = next;
    $("message").hidden = !game;
    if (!game) return;
    region("to", [game.labels, game.who], ([labels, who]) =>
      options([[everyone(), capital(readers(everyone()))], ...Object.entries(labels).map(([side, label]) => [side, `${label}: ${who[side]}`])]));
    if (switched) for (const [name, value] of Object.entries(unsent.get(game.id) ?? { ...BLANK, to: everyone() })) $(name).value = value;
    draw();
  }

  function draw() {
    const draft = truth?.draft?.number > (asked.get(game.id) ?? Infinity) ? truth.draft : null;
    region("addressee", `Write to game ${game.number}`, String);
    region("send", `Send to ${readers($("to").value)} in game ${game.number}`, String);
    $("draft").disabled = !truth || Boolean(truth.draft?.working) || (model.state === "off" && $("kind").value === "inject");
    region("drafted", [game.id, draft], () => draft && drawDraft(draft));
    region("sent", truth?.messages, (messages) => messages && [...messages].reverse().map(({ turn, kind, to, text, title }) =>
      h("div.note.small", h("p.eyebrow", `Turn ${turn}: ${title ?? `${kind} to ${readers(to)}`}`), h("p.prose", text))));
  }

  /** A draft never touches the box. The umpire chooses its sentences, and adds them. */
  function drawDraft({ number, kind, to, sentences, working, error }) {
    function use() {
      const text = $("text").value.trim();
      if (text && $("to").value !== to) return toast(`This draft is for ${readers(to)}, and your text is not. Send or clear it first.`, true);
      const ticked = [...$("drafted").querySelectorAll("input:checked")].map((box) => sentences[box.value].text);
      [$("kind").value, $("to").value, $("text").value] = [kind, to, [text, ...ticked].filter(Boolean).join(" ")];
      dismiss();
      $("text").focus();
    }
    const dismiss = () => (asked.delete(game.id), draw());
    return h("div.note.stack.tight.small", { "data-key": `${game.id} ${number}` },
      h("p.eyebrow", `Draft ${kind} for ${readers(to)}`),
      sentences.map(({ text, recorded }, index) =>
        check(h("span", text, " ", !recorded && h("span.tag.warn", "not in the record")), h("input", { type: "checkbox", value: index, checked: recorded || kind === "inject" }))),
      working && h("p.soft", "The model is writing…"), error && h("p.note.bad", error),
      h("div.row", button("", "Add to the message", use, { disabled: !sentences.length }), button("", "Discard", dismiss)));
  }

  $("kind").addEventListener("change", () => {
    if ($("kind").value === "report" && $("to").value === everyone()) $("to").value = Object.keys(game.labels)[0];
    draw();
  });
  $("to").addEventListener("change", () => {
    // A report on one side must not go to the other by a slip.
    if ($("kind").value === "report" && $("text").value) toast("Check that this report holds nothing that its new reader should not know.", true);
    draw();
  });
  $("draft").addEventListener("click", async () => {
    const { kind, to, idea } = fields(), { id } = game;
    asked.set(id, truth.draft?.number ?? 0);
    if (!(await wire.post(`/games/${id}/draft`, { kind, to, idea }))) asked.delete(id);
  });
  $("message").addEventListener("submit", async (event) => {
    event.preventDefault();
    const { kind, to, text } = fields(), { id, number, labels } = game;
    if (!umpire() || !(await wire.post(`/games/${id}/message`, { kind, to, text, umpire: umpire() }))) return;
    if (game?.id !== id) unsent.set(id, { ...unsent.get(id), text: "" });
    else if ($("text").value === text) [$("text").value, $("idea").value] = ["", ""];
    toast(`Sent to ${readers(to, { labels })} in game ${number}.`);
  });
  $("idea").addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), $("draft").click()));

  const inUse = () => Boolean(game) &&
    (Boolean($("text").value || $("idea").value) || asked.has(game.id) || document.activeElement.matches("#message :is(input, select, textarea)"));
  return { show, inUse };
}
