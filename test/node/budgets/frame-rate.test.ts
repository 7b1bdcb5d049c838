import { expect, test } from 'vitest';
import { FrameRateBudget } from '../../../src/core/frame-rate-budget';

/** Flies for a time on a device whose frames take `secondsAt(errorScale)`, and returns the scale of each frame. */
function fly(budget: FrameRateBudget, seconds: number, secondsAt: (scale: number) => number, isMoving = true) {
  const scales: number[] = [];
  for (let now = 0; now < seconds;) {
    const frame = secondsAt(budget.errorScale);
    budget.note(frame, isMoving, 60);
    scales.push(budget.errorScale);
    now += frame;
  }
  return scales;
}

const slowDevice = (scale: number) => Math.max(1 / 60, 0.06 / scale);

test('it reaches the frame rate with little more error than that takes, and does not hunt', () => {
  const budget = new FrameRateBudget();
  fly(budget, 30, slowDevice);
  const scales = fly(budget, 60, slowDevice);
  expect(scales.filter((scale) => slowDevice(scale) > 1.12 / 60).length / scales.length).toBeLessThan(0.02);
  expect(Math.max(...scales)).toBeLessThan(4.6);
  expect(scales.filter((scale, at) => at > 0 && scale !== scales[at - 1]).length).toBeLessThanOrEqual(4);
});

test('a 30 Hz display is not a slow device', () => {
  const budget = new FrameRateBudget();
  fly(budget, 4, () => 1 / 30);
  expect(new Set(fly(budget, 60, () => 1 / 30))).toEqual(new Set([1]));
});

test('a hidden tab and an idle loop are not slow frames', () => {
  const budget = new FrameRateBudget();
  for (const pause of [30, null, 5, null]) {
    budget.note(pause, true, 60);
    expect(new Set(fly(budget, 1, () => 1 / 60))).toEqual(new Set([1]));
  }
});

test('detail comes back at rest, and goes again at the first move', () => {
  const budget = new FrameRateBudget();
  const moving = fly(budget, 10, slowDevice).at(-1)!;
  expect(moving).toBeGreaterThan(2);
  expect(fly(budget, 1, slowDevice, false).at(-1)).toBe(1);
  expect(fly(budget, 0.01, slowDevice)[0]).toBe(moving);
});
