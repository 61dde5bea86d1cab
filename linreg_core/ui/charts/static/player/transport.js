// Play, pause, step, restart, scrub and speed. A position counts frames, and lies between two while playing.
import { catchUpSpeed, positionAt, secondsPlayed, timeAt } from "../math/timing.js";
import { element, prefersLessMotion, setChoices } from "../platform/elements.js";

const ICONS = {
  Restart: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
  "Step back": "M6 6h2v12H6zm3.5 6 8.5 6V6z",
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  "Step forward": "M6 18l8.5-6L6 6zM16 6h2v12h-2z",
};
const SPEEDS = ["0.25", "0.5", "1", "2", "4"];

/**
 * @param {HTMLButtonElement} button
 * @param {keyof typeof ICONS} name
 */
function setIcon(button, name) {
  button.title = name;
  button.ariaLabel = name;
  button.innerHTML = `<svg viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
}

/**
 * @param {keyof typeof ICONS} name
 * @param {() => void} onclick
 */
function iconButton(name, onclick) {
  const button = element("button", { className: "lab-icon", onclick });
  setIcon(button, name);
  return button;
}

export class Transport {
  toggleButton = iconButton("Play", () => this.toggle());
  scrubber = element("input", { type: "range", min: "0", "aria-label": "Position in the run" });
  speed = element("select", { "aria-label": "Speed" });
  root = element(
    "div",
    { className: "lab-transport" },
    iconButton("Restart", () => this.play(0)),
    iconButton("Step back", () => this.step(-1)),
    this.toggleButton,
    iconButton("Step forward", () => this.step(1)),
    this.scrubber,
    this.speed,
  );

  onPosition;
  /** @type {ArrayLike<number>} When each frame is due, in seconds at normal speed. */
  times = [0];
  position = 0;
  isPlaying = false;
  /** Whether to play on when more frames arrive. It is false after the visitor has paused. */
  playsNewFrames = true;
  animationRequest = 0;

  /** @param {(position: number) => void} onPosition */
  constructor(onPosition) {
    this.onPosition = onPosition;
    this.toggleButton.classList.add("lab-primary");
    this.scrubber.oninput = () => this.pauseAt(this.scrubber.valueAsNumber);
    setChoices(
      this.speed,
      SPEEDS.map((speed) => [speed, `${speed}×`]),
    );
    this.speed.value = "1";
  }

  get last() {
    return this.times.length - 1;
  }

  /** @param {ArrayLike<number>} times */
  load(times) {
    this.times = times;
    this.scrubber.max = String(this.last);
    this.position = Math.min(this.position, this.last);
  }

  /** Plays a new run, unless the visitor's system asks for less motion. */
  begin() {
    if (prefersLessMotion()) this.waitAtEnd();
    else this.play(0);
  }

  /**
   * Moves on to the newest frames of a run that was still being trained.
   * @param {boolean} isLive Whether yet more will follow.
   */
  catchUp(isLive) {
    if (!this.playsNewFrames) this.show();
    else if (prefersLessMotion()) this.waitAtEnd();
    else this.play(this.position, isLive ? catchUpSpeed(this.times, this.position) : undefined);
  }

  /**
   * @param {number} from
   * @param {number} [speed] Overrides the visitor's choice.
   */
  play(from, speed) {
    cancelAnimationFrame(this.animationRequest);
    this.setPlaying(true);
    this.playsNewFrames = true;
    this.position = from;
    let time = timeAt(this.times, from);
    /** @type {number | undefined} */
    let lastTick;
    /** @param {number} now */
    const tick = (now) => {
      time += secondsPlayed(now - (lastTick ?? now), speed ?? Number(this.speed.value));
      lastTick = now;
      if (time >= this.times[this.last]) {
        this.waitAtEnd();
        return;
      }
      this.position = positionAt(this.times, time, this.position);
      this.animationRequest = requestAnimationFrame(tick);
      this.show();
    };
    this.animationRequest = requestAnimationFrame(tick);
    this.show();
  }

  /** @param {number} frame */
  pauseAt(frame) {
    cancelAnimationFrame(this.animationRequest);
    this.setPlaying(false);
    this.playsNewFrames = false;
    this.position = Math.max(0, Math.min(this.last, frame));
    this.show();
  }

  /** Stops at the last frame, ready to play on if more arrive. */
  waitAtEnd() {
    this.pauseAt(this.last);
    this.playsNewFrames = true;
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    if (isPlaying !== this.isPlaying) setIcon(this.toggleButton, isPlaying ? "Pause" : "Play");
    this.isPlaying = isPlaying;
  }

  /** @param {number} frames */
  step(frames) {
    this.pauseAt(Math.floor(this.position) + frames);
  }

  toggle() {
    if (this.isPlaying) this.pauseAt(Math.floor(this.position));
    else this.play(this.position < this.last ? this.position : 0);
  }

  show() {
    this.scrubber.value = String(Math.floor(this.position));
    this.onPosition(this.position);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Partial<Record<string, () => void>>} */
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.pauseAt(0),
      End: () => this.pauseAt(this.last),
    };
    const action = actions[event.key];
    // A control that has the focus keeps the keys that it uses itself.
    const usersOfKey =
      event.key === " " ? "button, select, [type=checkbox]" : "select, [type=range], [type=number], .lab-step div";
    const isTaken = event.target instanceof Element && event.target.matches(usersOfKey);
    if (!action || isTaken || this.root.inert) return;
    event.preventDefault();
    action();
  }

  destroy() {
    cancelAnimationFrame(this.animationRequest);
  }
}
