import { spawn, type ChildProcess } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build, type BuildOptions } from 'r3f-lod/node';
import { BufferAttribute, Triangle, Vector3 } from 'three';
import type { PartTable, TileRegion } from '../../../src/formats/tileset/format';
import { decodeMesh } from '../../../src/formats/tileset/mesh-file';
import { readIndex } from '../../../src/formats/tileset/read-index';
import { makeFolder } from './files';

export const readJson = (path: string): any => JSON.parse(readFileSync(path, 'utf8'));
export const readMesh = (path: string | undefined) => decodeMesh(readFileSync(path!));

/** Builds on this thread, into a new folder unless one is given, and reads the whole index back. */
export async function buildAndOpen(input: string | string[], options: Partial<BuildOptions> = {}) {
  const { output = makeFolder() } = options;
  const report = await build(input, { threads: 0, ...options, output });
  const open = (path: string) => readIndex(readJson(path), (uri) => resolve(dirname(path), uri));
  const expand = (region: TileRegion): TileRegion =>
    region.index ? expand(open(region.index).root) : { ...region, children: region.children.map(expand) };
  const list = (region: TileRegion): TileRegion[] => [region, ...region.children.flatMap(list)];
  const index = open(report.tileset);
  const regions = list(expand(index.root));
  const leaves = regions.filter(({ children }) => children.length === 0);
  return { output, report, root: regions[0], regions, leaves, table: readJson(index.parts!.uri) as PartTable };
}

/** The source levels of a build, with their materials, and the sum of their triangles' areas along each axis and in all. */
export async function readSurface(files: Record<string, string | Uint8Array>, options: Partial<BuildOptions> = {}) {
  const built = await buildAndOpen(makeFolder(files), { ratios: [], ...options });
  const meshes = await Promise.all(built.leaves.map(({ levels }) => readMesh(levels[0].mesh)));
  const primitives = meshes.flatMap((mesh) => mesh.primitives);
  const [triangle, normal, facing] = [new Triangle(), new Vector3(), new Vector3()];
  let area = 0;
  for (const { attributes, indices } of primitives) {
    for (let at = 0; at < indices.length; at += 3) {
      triangle.setFromAttributeAndIndices(
        new BufferAttribute(attributes.position.array, 3),
        indices[at],
        indices[at + 1],
        indices[at + 2],
      );
      area += triangle.getArea();
      facing.addScaledVector(triangle.getNormal(normal), triangle.getArea());
    }
  }
  const materials = meshes.flatMap(({ json }): any[] => json.materials);
  return { ...built, primitives, materials, images: meshes.flatMap(({ images }) => images), area, facing };
}

/** The hash of each file that is to be deployed. */
export function fingerprint(output: string): Record<string, string> {
  const names = ['tileset.json', ...readdirSync(join(output, 'tiles')).map((name) => `tiles/${name}`)];
  const hash = (name: string) =>
    createHash('sha1')
      .update(readFileSync(join(output, name)))
      .digest('hex');
  return Object.fromEntries(names.map((name) => [name, hash(name)]));
}

export interface Running {
  child: ChildProcess;
  ended: Promise<{ code: number | null; stdout: string; stderr: string }>;
  /** Resolves with all that the process has printed, once that holds this. */
  printed(text: string): Promise<string>;
}

export function start(program: string, args: string[]): Running {
  const child = spawn(program, args, { env: { ...process.env, NODE_OPTIONS: '' } });
  const heard = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => (heard[name] += chunk));
  const ended: Running['ended'] = new Promise((done) => child.on('close', (code) => done({ code, ...heard })));
  const printed = (text: string) =>
    new Promise<string>((done, fail) => {
      const check = () => heard.stdout.includes(text) && done(heard.stdout);
      check();
      child.stdout.on('data', check);
      void ended.then(() => fail(new Error(`It ended before it printed "${text}": ${heard.stderr}`)));
    });
  return { child, ended, printed };
}

export function startCommand(...args: string[]): Running {
  return start(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', ...args]);
}
