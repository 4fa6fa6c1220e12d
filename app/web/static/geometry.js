// The physics behind a built scenario. All of it is public.

import { button, dialog, h, lines } from "./dom.js";

function show(title, source) {
  dialog(".broad", title, (close) => [
    h("div.scroll", { tabindex: 0 }, h("img", { src: `${location.pathname}/picture/${source}`, alt: title })),
    h("div.row", button("", "Close", close)),
  ]);
}

export const drawGeometry = (geometry) =>
  geometry && [
    h("div.row", h("h2", "Geometry"),
      button(".slim.push", "Windows", () => show("When Blue's sensors can see", `timeline.svg?turn=${geometry.turn}`)),
      button(".slim", "Relative motion", () => show("Motion around a SENTINEL", "hill.svg"))),
    h("div.small.soft", lines(geometry.lines)),
  ];
