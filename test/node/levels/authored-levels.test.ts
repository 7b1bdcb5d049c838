import { BoxGeometry, SphereGeometry } from 'three';
import { describe, expect, it } from 'vitest';
import { measureAuthoredLevels } from '../../../src/levels/measure-authored-levels';
import { primitive } from './models';

const cube = (side: number) => [primitive(new BoxGeometry(side, side, side))];

describe('authored levels', () => {
  it('get their distance from the finest, corners included, and never less than the level before', () => {
    const errors = measureAuthoredLevels([cube(2), cube(2.2), cube(2.1), cube(1)]);
    expect(errors).toEqual([0, 0.1, 0.1, 0.5].map((gap) => expect.closeTo(gap * Math.sqrt(3), 5)));
  });

  it('are off by the diameter when they draw nothing', () => {
    expect(measureAuthoredLevels([[primitive(new SphereGeometry(3))], []])).toEqual([0, expect.closeTo(6, 5)]);
  });
});
