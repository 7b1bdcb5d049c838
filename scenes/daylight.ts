import {
  BackSide,
  CircleGeometry,
  Color,
  DataTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Float32BufferAttribute,
  Fog,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
  Vector3,
  type Texture,
} from 'three';
import { FAR_M, type SceneData } from './scene-data';

const TOWARDS_SUN = new Vector3(-0.72, 0.58, 0.38).normalize();
const HORIZON = new Color(0xdfe9f0);
const ZENITH = new Color(0x3f86dc);
const GROUND = new Color(0xb0a48e);
const SKY_RADIUS_M = 0.6 * FAR_M;

/** An afternoon's sun, sky and haze for a scene that reaches `radiusM` from the origin. */
export function createDaylight(radiusM: number): Pick<SceneData, 'lights' | 'fog'> {
  const skyLight = new HemisphereLight(0xd4e3fa, GROUND, 1.75);
  return {
    lights: new Group().add(createSunlight(radiusM), skyLight, createSky()),
    // The haze starts far out: it hides the edge of the ground, and should not hide a wrong level.
    fog: new Fog(HORIZON, radiusM, radiusM * 4 + 3000),
  };
}

/** A dim copy of the sky over plain ground, for materials to reflect. */
export function createEnvironment(): Texture {
  const [width, height] = [128, 64];
  const data = new Uint8Array(4 * width * height);
  for (let row = 0; row < height; row++) {
    const up = (2 * row + 1) / height - 1;
    const color = up < 0 ? GROUND : skyColorAt(up);
    for (let at = row * width; at < (row + 1) * width; at++)
      data.set([...color.toArray().map((value) => 100 * value), 255], 4 * at);
  }
  return Object.assign(new DataTexture(data, width, height), {
    mapping: EquirectangularReflectionMapping,
    needsUpdate: true,
  });
}

/** `up` is the sine of the elevation. */
function skyColorAt(up: number): Color {
  return HORIZON.clone().lerp(ZENITH, 1 - Math.exp(-5 * Math.max(0, up)));
}

function createSunlight(radiusM: number): DirectionalLight {
  const sun = new DirectionalLight(0xffefd8, 2.6);
  sun.position.copy(TOWARDS_SUN).multiplyScalar(2 * radiusM);
  // Takes effect only on a canvas that has shadows on.
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(4096);
  sun.shadow.normalBias = radiusM / 1500;
  Object.assign(sun.shadow.camera, { left: -radiusM, right: radiusM, bottom: -radiusM, top: radiusM });
  sun.shadow.camera.far = 4 * radiusM;
  return sun;
}

function createSky(): Mesh {
  const dome = new SphereGeometry(SKY_RADIUS_M, 12, 12, 0, 2 * Math.PI, 0, 0.6 * Math.PI);
  const { normal } = dome.attributes;
  const colors = Array.from({ length: normal.count }, (_, vertex) => skyColorAt(normal.getY(vertex)).toArray());
  dome.setAttribute('color', new Float32BufferAttribute(colors.flat(), 3));

  const unlit = { fog: false, toneMapped: false };
  const sun = new Mesh(new CircleGeometry(SKY_RADIUS_M / 60, 24), new MeshBasicMaterial({ ...unlit, color: 0xfffbe8 }));
  sun.position.copy(TOWARDS_SUN).multiplyScalar(0.9 * SKY_RADIUS_M);
  sun.lookAt(0, 0, 0);

  const sky = new Mesh(dome, new MeshBasicMaterial({ ...unlit, vertexColors: true, side: BackSide }));
  // Drawn last, so that only the pixels left over are shaded.
  sky.renderOrder = 1;
  return sky.add(sun);
}
