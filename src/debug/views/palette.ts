/** Warm for fine and cool for coarse. The last stands for all further levels too. */
export const LEVEL_COLORS = ['#ff5c5c', '#ff9d42', '#f5dc4a', '#7fdc5a', '#35d0c0', '#4aa3ff', '#8f7bff', '#e07bf0'];

export const KIND_COLORS: Readonly<Record<string, string>> = {
  source: '#ff5c5c',
  mesh: '#f5dc4a',
  proxy: '#4aa3ff',
  impostor: '#5fdb7f',
  authored: '#e07bf0',
};

/** Shows against dark and light alike. */
export const WIRE_COLOR = '#2b7fd4';

export function levelColor(level: number): string {
  return LEVEL_COLORS[Math.min(level, LEVEL_COLORS.length - 1)];
}

export function kindColor(kind: string): string {
  return KIND_COLORS[kind] ?? '#b8c2cf';
}
