// Under node16 resolution a relative import must name its file in full, and tsc leaves imports as they were written.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const RELATIVE_IMPORT = /(?<=(?:from |import[ (])['"])\.[^'"]*/g;

for (const name of readdirSync('dist', { recursive: true, encoding: 'utf8' })) {
  if (!name.endsWith('.d.ts')) continue;
  const file = join('dist', name);
  const inFull = (path: string): string =>
    existsSync(join(dirname(file), `${path}.d.ts`)) ? `${path}.js` : `${path}/index.js`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(RELATIVE_IMPORT, inFull));
}
