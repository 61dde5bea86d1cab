import assert from "node:assert/strict";
import { test } from "node:test";

import { catchUpSpeed, positionAt, secondsPlayed, timeAt } from "../../linreg_core/ui/charts/static/math/timing.js";

const TIMES = [0, 1, 1.5, 3.5];

test("positions and times convert both ways", () => {
  const [positions, times] = [
    [0, 0.5, 1, 1.5, 2.75],
    [0, 0.5, 1, 1.25, 3],
  ];
  positions.forEach((position, at) => {
    assert.equal(timeAt(TIMES, position), times[at]);
    assert.equal(positionAt(TIMES, times[at], 0), position);
  });
  assert.equal(timeAt(TIMES, 3), 3.5);
});

test("frames that are due at the same moment are passed together", () => {
  assert.equal(positionAt([0, 1, 1, 1, 2], 1, 0.9), 3);
});

test("a tick plays its own length times the speed, and a stall plays no more than 0.1 s", () => {
  assert.equal(secondsPlayed(20, 4), 0.08);
  assert.equal(secondsPlayed(5000, 1), 0.1);
});

test("a live run slows down only when it is about to run out of frames", () => {
  assert.equal(catchUpSpeed(TIMES, 2.5), undefined);
  const secondsLeft = 3.5 - timeAt(TIMES, 2.95);
  assert.ok(Math.abs(secondsLeft / catchUpSpeed(TIMES, 2.95) - 0.45) < 1e-12);
  assert.equal(catchUpSpeed(TIMES, 3), 0);
});
