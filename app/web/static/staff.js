// What the instructor's page and the umpire's console say alike.

import { colourOf, h, signed } from "./dom.js";

const MODEL = { ready: "Ready", loading: "Loading", idle: "Not loaded", down: "Down", off: "Off" };

export const modelState = ({ state, queue }) => MODEL[state] + (state === "ready" && queue ? `, ${queue} in queue` : "");

export const turnOf = ({ stage, turn, turns }) =>
  stage === "over" ? "Finished" : turn > turns ? "Final call" : `Turn ${turn} of ${turns}`;

export function statusTag({ stage, awaited, paused, result, labels }) {
  if (stage === "over") return h("span.tag.side.good", result.map(([label, score]) => `${label} ${signed(score)}`).join(", ") || "Finished");
  if (paused) return h("span.tag.warn", "Paused");
  if (stage === "umpire") return h("span.tag.warn", "Needs you");
  const doing = { reading: "at the model", weighing: "at the model", argue: "to argue", rolled: "has a roll" }[stage] ?? "to move";
  return h(`span.tag.side.${colourOf(awaited)}`, `${labels[awaited]} ${doing}`);
}

const PLACES = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

/** What to call each side over several games: its label, if they all agree on it. */
export function sideHeadings(games) {
  const all = games.map(({ labels }) => Object.values(labels));
  return Array.from({ length: Math.max(0, ...all.map((each) => each.length)) }, (_, at) =>
    all.every((each) => each[at] === all[0][at]) ? all[0][at] : PLACES[at] ? `${PLACES[at]} side` : `Side ${at + 1}`);
}
