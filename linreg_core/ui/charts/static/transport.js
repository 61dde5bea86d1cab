// Play, pause, step, restart, scrub and speed. A position counts frames, and lies between two while playing.
import { element, option } from "./dom.js";

const ICONS = {
  Restart: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
  "Step back": "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  "Step forward": "M6 18l8.5-6L6 6zM16 6h2v12h-2z",
};
const CATCH_UP_SECONDS = 0.45; // a little longer than the wait for a long run's next epochs

function setIcon(button, name) {
  Object.assign(button, {
    title: name,
    ariaLabel: name,
    innerHTML: `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`,
  });
  return button;
}

export class Transport {
  constructor(onPosition) {
    Object.assign(this, { onPosition, position: 0, times: [0], isPlaying: false, followsNews: true });
    const button = (name, onclick) => setIcon(element("button", { className: "lab-icon", onclick }), name);
    this.toggleButton = button("Play", () => this.toggle());
    this.toggleButton.classList.add("lab-primary");
    this.scrubber = element("input", { type: "range", min: 0, "aria-label": "Position in the run" });
    this.scrubber.oninput = () => this.pauseAt(this.scrubber.valueAsNumber);
    this.speed = element(
      "select",
      { "aria-label": "Speed" },
      ...[0.25, 0.5, 1, 2, 4].map((speed) => option(speed, `${speed}×`)),
    );
    this.speed.value = 1;
    this.root = element(
      "div",
      { className: "lab-transport" },
      button("Restart", () => this.play(0)),
      button("Step back", () => this.step(-1)),
      this.toggleButton,
      button("Step forward", () => this.step(1)),
      this.scrubber,
      this.speed,
    );
  }

  get last() {
    return this.times.length - 1;
  }

  load(times) {
    this.times = times;
    this.scrubber.max = this.last;
    this.position = Math.min(this.position, this.last);
  }

  /** Play a new run, unless the visitor's system asks for less motion. */
  begin() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) this.pauseAt(this.last, true);
    else this.play(0);
  }

  /** Move on to the newest epoch of a run that is still being trained. */
  catchUp(isLive) {
    if (!this.followsNews) return this.show();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.pauseAt(this.last, true);
    const behind = this.times[this.last] - this.timeAt(this.position);
    this.play(this.position, isLive && behind < CATCH_UP_SECONDS ? behind / CATCH_UP_SECONDS : undefined);
  }

  timeAt(position) {
    const frame = Math.floor(position);
    return this.times[frame] + (position - frame) * ((this.times[frame + 1] ?? 0) - this.times[frame]);
  }

  play(from, pace) {
    cancelAnimationFrame(this.request);
    this.setPlaying(true);
    this.followsNews = true;
    this.position = from;
    let [time, previous] = [this.timeAt(from), undefined];
    const tick = (now) => {
      // A stall must not skip the descent.
      time += (Math.min(now - (previous ?? now), 100) / 1000) * (pace ?? Number(this.speed.value));
      previous = now;
      if (time >= this.times[this.last]) return this.pauseAt(this.last, true);
      let frame = Math.floor(this.position);
      while (this.times[frame + 1] <= time) frame++;
      this.position = frame + (time - this.times[frame]) / (this.times[frame + 1] - this.times[frame]);
      this.request = requestAnimationFrame(tick);
      this.show();
    };
    this.request = requestAnimationFrame(tick);
    this.show();
  }

  pauseAt(frame, followsNews = false) {
    cancelAnimationFrame(this.request);
    this.setPlaying(false);
    Object.assign(this, { followsNews, position: Math.max(0, Math.min(this.last, frame)) });
    this.show();
  }

  setPlaying(isPlaying) {
    if (isPlaying !== this.isPlaying) setIcon(this.toggleButton, isPlaying ? "Pause" : "Play");
    this.isPlaying = isPlaying;
  }

  step(frames) {
    this.pauseAt(Math.floor(this.position) + frames);
  }

  toggle() {
    if (this.isPlaying) this.step(0);
    else this.play(this.position < this.last ? this.position : 0);
  }

  show() {
    this.scrubber.value = Math.floor(this.position);
    this.onPosition(this.position);
  }

  onKey(event) {
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.pauseAt(0),
      End: () => this.pauseAt(this.last),
    };
    const hasOwnUse = event.target.matches(
      event.key === " " ? "button, select, [type=checkbox]" : "select, [type=range]",
    );
    if (!actions[event.key] || hasOwnUse || this.root.inert) return;
    event.preventDefault();
    actions[event.key]();
  }

  destroy() {
    cancelAnimationFrame(this.request);
  }
}
