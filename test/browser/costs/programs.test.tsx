import { Imposter, ScreenLOD } from 'r3f-lod';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { createBuilding } from '../../../scenes/park/building';
import { createRandom } from '../../../scenes/random';
import { openWorld } from '../components/world-stage';

/** What WebGL2 promises. */
const [MOST_VARYINGS, MOST_SAMPLERS] = [15, 16];

/** Has each program spend the varyings that this driver has beyond the promise, so that one which needs them fails to link. */
function takeSpareVaryings(gl: WebGL2RenderingContext): string[] {
  const spare = gl.getParameter(gl.MAX_VARYING_VECTORS) - MOST_VARYINGS;
  const sources: string[] = [];
  const setSource = gl.shaderSource.bind(gl);
  gl.shaderSource = (shader, source) => {
    const isVertex = gl.getShaderParameter(shader, gl.SHADER_TYPE) === gl.VERTEX_SHADER;
    const [way, use] = isVertex ? ['out', 'spare[at] = vec4(0.0);'] : ['in', 'if (spare[at].x > 1.0) discard;'];
    const main = `${way} highp vec4 spare[${spare}]; void main() { ownMain(); for (int at = 0; at < ${spare}; at++) ${use} }`;
    sources.push(source);
    setSource(shader, `${source.replace(/void\s+main\s*\(/, 'void ownMain(')}\n${main}`);
  };
  return sources;
}

test('fading bakes link within WebGL2’s least limits, under four shadows, fog and a clipping plane', async () => {
  const world = await openWorld(
    { width: 32, height: 32, shadows: 'percentage', camera: { position: [0, 20, 200] } },
    { fadeDuration: 1 },
  );
  const { renderer } = world.stage;
  const gl = renderer.getContext() as WebGL2RenderingContext;
  renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, 1, 0), 500)];
  const building = createBuilding(3, createRandom(1));
  const scene = (pixelError: number) => (
    <>
      <fog attach="fog" args={['white', 0, 1000]} />
      {[0, 1, 2, 3].map((at) => (
        <directionalLight key={at} position={[at, 5, 1]} castShadow shadow-mapSize={[16, 16]} />
      ))}
      <ScreenLOD object={building} receiveShadow pixelError={pixelError} />
      <Imposter object={building} views={4} resolution={16} position-x={60} receiveShadow />
    </>
  );
  const sources = takeSpareVaryings(gl);
  await world.show(scene(0));
  await world.show(scene(0.3));

  const names = renderer.info.programs!.map(({ cacheKey }) => cacheKey);
  expect([names.some((name) => /proxy.*dither/.test(name)), names.some((name) => name.includes('impostor'))]).toEqual([
    true,
    true,
  ]);
  expect(sources.filter((source) => /flat varying/.test(source))).toEqual([]);
  for (const { program } of renderer.info.programs! as { program: WebGLProgram }[]) {
    expect(gl.getProgramParameter(program, gl.LINK_STATUS), gl.getProgramInfoLog(program)!).toBe(true);
    const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_none, at) =>
      gl.getActiveUniform(program, at)!,
    );
    const types: number[] = [gl.SAMPLER_2D, gl.SAMPLER_2D_SHADOW, gl.SAMPLER_CUBE, gl.UNSIGNED_INT_SAMPLER_2D];
    expect(uniforms.reduce((sum, { type, size }) => sum + (types.includes(type) ? size : 0), 0)).toBeLessThanOrEqual(
      MOST_SAMPLERS,
    );
  }
});
