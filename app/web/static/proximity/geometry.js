// The physics behind a built scenario. All of it is public.

import { button, dialog, h, lines } from "../dom.js";

function show(title, source) {
  dialog(".broad", title, (close) => [
    h("div.scroll", { tabindex: 0 }, h("img", { src: `${location.pathname}/picture/${source}`, alt: title })),
    h("div.row", button("", "Close", close)),
  ]);
}

export const drawGeometry = ({ turn, timeline, hill, lines: told }) =>
  h("section.card.stack.tight", { id: "geometry" },
    h("div.row", h("h2", "Geometry"),
      button(".slim.push", "Windows", () => show(timeline, `timeline.svg?turn=${turn}`)),
      button(".slim", "Relative motion", () => show(hill, "hill.svg"))),
    h("div.small.soft", lines(told)));
