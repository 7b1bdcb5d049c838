/** The corners of a plan, anticlockwise as seen from above. */
export type Footprint = [x: number, z: number][];

export function rectangle(width: number, depth: number, x = 0, z = 0): Footprint {
  return [
    [x - width / 2, z + depth / 2],
    [x + width / 2, z + depth / 2],
    [x + width / 2, z - depth / 2],
    [x - width / 2, z - depth / 2],
  ];
}

export function circle(radius: number, corners: number, x = 0, z = 0): Footprint {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = (2 * Math.PI * (corner + 0.5)) / corners;
    return [x + radius * Math.cos(angle), z - radius * Math.sin(angle)];
  });
}

/** Each edge as its two ends. */
export function edgesOf(footprint: Footprint): Footprint[] {
  return footprint.map((corner, index) => [corner, footprint[(index + 1) % footprint.length]]);
}

/** Cuts each corner off, `length` along both of its edges. */
export function chamfer(footprint: Footprint, length: number): Footprint {
  return edgesOf(footprint).flatMap(([[x0, z0], [x1, z1]]): Footprint => {
    const share = length / Math.hypot(x1 - x0, z1 - z0);
    return [share, 1 - share].map((along) => [x0 + (x1 - x0) * along, z0 + (z1 - z0) * along]);
  });
}

/** Moves each edge outwards, or inwards when `distance` is negative. */
export function grow(footprint: Footprint, distance: number): Footprint {
  const normals = edgesOf(footprint).map(([[x0, z0], [x1, z1]]) => {
    const length = Math.hypot(x1 - x0, z1 - z0);
    return [(z0 - z1) / length, (x1 - x0) / length];
  });
  return footprint.map(([x, z], index) => {
    const [[ax, az], [bx, bz]] = [normals.at(index - 1)!, normals[index]];
    const mitre = distance / (1 + ax * bx + az * bz);
    return [x + (ax + bx) * mitre, z + (az + bz) * mitre];
  });
}
