import { expect, test } from 'vitest';
import { start } from './cli/output';

test.each(['.', 'debug', 'tiles', 'node'])('the entry %s can be the first thing that Node imports', async (entry) => {
  const script = `import './src/${entry}/index.ts';`;
  const { code, stderr } = await start(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script])
    .ended;
  expect(code, stderr).toBe(0);
});
