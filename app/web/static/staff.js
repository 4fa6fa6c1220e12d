// What the instructor's page and the umpire's console say alike.

import { capital, h, signed } from "./dom.js";

const MODEL = { ready: "Ready", loading: "Loading", idle: "Not loaded", down: "Down", off: "Off" };

export const modelState = ({ state, queue }) => MODEL[state] + (state === "ready" && queue ? `, ${queue} in queue` : "");

export const turnOf = ({ stage, turn, turns }) =>
  stage === "over" ? "Finished" : turn > turns ? "Final call" : `Turn ${turn} of ${turns}`;

export function statusTag({ stage, awaited, paused, result }) {
  if (stage === "over") return h("span.tag.good", `Red ${signed(result)}`);
  if (paused) return h("span.tag.warn", "Paused");
  if (stage === "umpire") return h("span.tag.warn", "Needs you");
  const doing = { reading: "at the model", weighing: "at the model", argue: "to argue", rolled: "has a roll" }[stage] ?? "to move";
  return h(`span.tag.${awaited}`, `${capital(awaited)} ${doing}`);
}
