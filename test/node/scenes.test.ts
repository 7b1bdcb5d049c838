import { expect, test } from 'vitest';
import { createPark } from '../../scenes/park';
import { createPlant } from '../../scenes/plant';
import { countCopies, countSceneTriangles, listMeshes, type SceneModel } from '../../scenes/scene-data';
import { SPECIES } from '../../scenes/tree';

const countAll = (models: SceneModel[]) => models.reduce((sum, model) => sum + countCopies(model), 0);

test('the park is as large as its figures claim', () => {
  const park = createPark();
  const buildings = park.models.filter(({ object }) => object.name.startsWith('building'));
  expect(countAll(buildings)).toBe(800);
  expect(buildings.length).toBeGreaterThanOrEqual(40);
  expect(countAll(park.models.filter(({ object }) => SPECIES.some(({ name }) => name === object.name)))).toBe(2000);
  expect(countSceneTriangles(park)).toBeGreaterThanOrEqual(18.4e6);
});

test('every part of the plant has a geometry of its own', () => {
  const parts = listMeshes(createPlant({ parts: 200 }).models[1].object);
  expect(new Set(parts.map(({ geometry }) => geometry.attributes.position.array.join())).size).toBe(200);
});
