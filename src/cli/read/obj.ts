import type { Mesh } from 'three';
import { OBJLoader } from 'three/examples/jsm/loaders/OBJLoader.js';
import type { Input } from './input';
import { PLAIN_MATERIAL } from './material';
import { readMaterialLibraries } from './mtl';
import { flipV, recentreText, smoothNormals } from './plain-geometry';
import type { Surroundings } from './surroundings';

const VERTEX_LINE = /^([ \t]*v[ \t]+)(\S+)[ \t]+(\S+)[ \t]+(\S+)/gm;
/** three draws a whole object as lines when it has one. */
const LINES_AND_POINTS = /^[ \t]*[lp][ \t].*/gm;
/** three would print each. */
const UNKNOWN_LINES = /^[ \t]*(?![#vfogs\s]|usemtl |mtllib ).+/gm;
/** A last line without an end, that lacks a number or ends in a slash. */
const CUT_OFF = /\n(?:v|vn|f)(?:[ \t]+\S+){0,2}[ \t]*$|\nf [^\n]*\/$/;

/** Each object or group is a part. */
export async function readObj(file: Uint8Array, surroundings: Surroundings): Promise<Input> {
  const { text, matrix } = recentreText(new TextDecoder().decode(file).replace(/\r\n?/g, '\n'), VERTEX_LINE);
  if (CUT_OFF.test(text.slice(-200))) throw new Error('it is cut off in its last line');
  if (text.search(LINES_AND_POINTS) >= 0) surroundings.warnings.add('points and lines are left out');
  const group = new OBJLoader().parse(text.replace(UNKNOWN_LINES, ''));
  const meshes = group.children.filter((child): child is Mesh => 'isMesh' in child);
  const used = new Set(meshes.flatMap(({ material }) => [material].flat().map(({ name }) => name)));
  const { materialLibraries } = group as unknown as { materialLibraries: string[] };
  const materials = await readMaterialLibraries(materialLibraries, used, surroundings);
  const hasNormals = /^\s*vn\s/m.test(text);

  const placements = meshes.map(({ geometry, material }, part) => {
    const { count } = geometry.getAttribute('position');
    // Colours on only some of the vertices.
    if ((geometry.getAttribute('color')?.count ?? count) !== count) geometry.deleteAttribute('color');
    if (!hasNormals) smoothNormals(geometry, surroundings.settings.creaseAngle);
    flipV(geometry);
    const runs = Array.isArray(material) ? geometry.groups : [{ start: 0, count, materialIndex: 0 }];
    const shapes = runs.map(({ start, count, materialIndex = 0 }) => {
      const { name } = [material].flat()[materialIndex];
      return { geometry, start, count, material: materials.get(name) ?? PLAIN_MATERIAL };
    });
    return { shapes, matrix, part };
  });
  return { parts: meshes.map(({ name }) => ({ name, parent: -1 })), placements };
}
