// Talking to the server: a long poll for the page's data, and posts.

import { $, h, toast } from "./dom.js";

export const token = location.pathname.split("/").at(-1);

const HIDDEN_MS = 4000;
const RETRY_MS = 1500;
const CLICK_MS = 60; // from lifting a finger to its click
const PRESS_MS = 2000; // a press whose end was never seen, as on a menu

export class Wire {
  #has = "";
  #skew = 0;
  #poll = new AbortController();
  #posting = new Set();
  #pressed = null; // a timer, while a pointer is down
  #waiting = null; // data that came meanwhile
  query = {};

  constructor(page, draw) {
    this.base = `../api/${page}/${token}`;
    this.draw = draw;
    document.addEventListener("visibilitychange", () => this.refresh());
    // Nothing may move between a press and its click.
    for (const [name, wait] of [["pointerdown", PRESS_MS], ["pointerup", CLICK_MS], ["pointercancel", 0]]) {
      document.addEventListener(name, () => this.#holdStill(wait), true);
    }
  }

  #holdStill(wait) {
    clearTimeout(this.#pressed);
    this.#pressed = setTimeout(() => {
      const data = this.#waiting;
      this.#pressed = this.#waiting = null;
      if (data) this.draw(data);
    }, wait);
  }

  /** The server's clock, on which deadlines are given. */
  get now() {
    return Date.now() / 1000 + this.#skew;
  }

  refresh() {
    this.#poll.abort();
  }

  async watch() {
    for (;;) {
      const { signal } = (this.#poll = new AbortController());
      // A browser allows six connections to a server, so a hidden tab does not hold one.
      const has = document.hidden || $("offline") ? "" : this.#has;
      let pause = document.hidden ? HIDDEN_MS : 0;
      try {
        const response = await fetch(`${this.base}?${new URLSearchParams({ ...this.query, has })}`, { signal });
        if (response.status === 404) return revoked((await response.json()).error);
        if (response.status === 200) this.#take(response, await response.json());
        else if (!response.ok) pause = RETRY_MS;
        $("offline")?.remove();
      } catch (error) {
        if (signal.aborted) continue;
        if (!$("offline")) document.body.prepend(h("p", { id: "offline", role: "alert" }, "No connection to the class. Nothing is lost; trying again…"));
        console.warn(error);
        pause = RETRY_MS;
      }
      if (pause) await new Promise((wake) => (setTimeout(wake, pause), signal.addEventListener("abort", wake)));
    }
  }

  #take(response, data) {
    this.#has = response.headers.get("x-sheet");
    this.#skew = Number(response.headers.get("x-clock")) - Date.now() / 1000;
    if (this.#pressed) this.#waiting = data;
    else this.draw(data);
  }

  /** The answer, or null once the refusal has been shown. The same post does not go twice at once. */
  async post(path, body, refused = (message) => toast(message, true)) {
    const json = JSON.stringify(body);
    if (this.#posting.has(path + json)) return null;
    this.#posting.add(path + json);
    try {
      const headers = { "content-type": "application/json" };
      const response = await fetch(this.base + path, { method: "POST", headers, body: json });
      const answer = response.status === 204 ? {} : await response.json();
      if (!response.ok) return refused(answer.error), null;
      return answer;
    } catch {
      refused("The class did not answer. Check the page before you try again.");
      return null;
    } finally {
      this.#posting.delete(path + json);
    }
  }
}

function revoked(message) {
  for (const box of document.querySelectorAll("dialog")) box.close();
  document.querySelector("main").hidden = true;
  document.body.append(h("main.front", h("p.note.bad", { role: "alert" }, message)));
}
