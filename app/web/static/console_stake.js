// What an umpire may change in a matrix game's action, beside its chance.

import { check, field, h } from "./dom.js";

export function stakeFields({ result, tracks, conflicts, supersedes }) {
  const words = h("input", { value: result, maxlength: 300, required: true });
  const steps = tracks.map(([, by, most]) => h("input", { type: "number", min: -most, max: most, value: by, required: true }));
  const rivals = conflicts.map(([, , checked]) => h("input", { type: "checkbox", checked }));
  const gone = supersedes.map(() => h("input", { type: "checkbox", checked: true }));
  const numbers = tracks.map(([name], at) => field(`Move ${name} by`, steps[at]));
  const rest = h("div.stack.tight.small", field("The result, which becomes a fact", words),
    conflicts.map(([, label], at) => check(`It conflicts with ${label}'s action of this turn`, rivals[at])),
    supersedes.map((text, at) => check(`It supersedes: “${text}”`, gone[at])));

  function show(shown) {
    for (const part of [...numbers, rest]) part.hidden = !shown;
    for (const input of [...steps, words]) input.disabled = !shown;
  }

  /** Only what differs from the draft. */
  function changes() {
    const moved = tracks.map(([name], at) => [name, Number(steps[at].value)]).filter(([, by], at) => by !== tracks[at][1]);
    const reworded = words.value.trim() !== result;
    return {
      ...(reworded && { result: words.value }),
      ...(moved.length > 0 && { steps: Object.fromEntries(moved) }),
      ...(conflicts.some(([, , was], at) => was !== rivals[at].checked) && { conflicts: conflicts.filter((_, at) => rivals[at].checked).map(([key]) => key) }),
      ...((reworded || gone.some((box) => !box.checked)) && { supersedes: gone.flatMap((box, at) => (box.checked ? [at + 1] : [])) }),
    };
  }

  return { numbers, rest, show, changes };
}
