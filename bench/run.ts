import { parseArgs } from 'node:util';
import { selectModels } from '../scenes/model-files';
import { listModelFiles, modelsFolder } from '../scripts/models-folder';
import { CASES } from './cases';
import { benchModels } from './node/bench-models';
import { benchScene } from './node/bench-scene';
import { openSession, RESULTS_FOLDER } from './node/session';
import { SETUPS } from './setups';
import { benchTwin } from './twin/bench-twin';

const USAGE = `npm run bench -- [scene...] [--view a,b] [--setup a,b] [--small] [--main-only] [--no-antialias] [--gpu]
npm run bench -- models [--model text,text] [--gpu]
npm run bench -- twin [--setup a,b] [--small]

  scene           ${Object.keys(CASES).join(', ')}; all by default
  --view          street, roof or aerial, in the scenes that have them
  --setup         ${Object.keys(SETUPS).join(', ')}
  --model         only the files of R3F_LOD_MODELS whose paths contain one of these
  --small         tiny scenes, for trying things out
  --main-only     no whole frames and no pictures: quick, for the main thread and the counts
  --no-antialias  without the multisampling that R3F has by default
  --gpu           the machine's GPU in place of the software renderer`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    view: { type: 'string' },
    setup: { type: 'string' },
    model: { type: 'string' },
    small: { type: 'boolean', default: false },
    'main-only': { type: 'boolean', default: false },
    'no-antialias': { type: 'boolean', default: false },
    gpu: { type: 'boolean', default: false },
    help: { type: 'boolean' },
  },
});
const [views, setups, models] = [values.view, values.setup, values.model].map((list) => list?.split(',') ?? []);
const names = positionals.length > 0 ? positionals : [...Object.keys(CASES), 'twin'];
const unknown = [
  ...names.filter((name) => name !== 'models' && name !== 'twin' && !CASES[name]),
  ...setups.filter((name) => !(name in SETUPS)),
];
if (values.help || unknown.length > 0) {
  console.log(values.help ? USAGE : `Unknown: ${unknown.join(', ')}\n\n${USAGE}`);
  process.exit(values.help ? 0 : 1);
}

const session = await openSession(values.gpu);
console.log(`${session.machine}\nScenes are 1280 x 720. Times are medians of (n) frames, with the camera moving.`);
for (const name of names) {
  if (name === 'twin') await benchTwin(session, setups, values.small);
  else if (!modelsFolder && (name === 'models' || CASES[name].needsModels)) {
    console.log(`\n## ${name}\n\nNot run: set R3F_LOD_MODELS to a folder of models.`);
  } else if (name === 'models') {
    const isWanted = (file: string): boolean => models.length === 0 || models.some((text) => file.includes(text));
    await benchModels(session, selectModels(listModelFiles()).filter(isWanted));
  } else {
    const request = {
      scene: name,
      views,
      small: values.small,
      isMainOnly: values['main-only'],
      antialias: !values['no-antialias'],
    };
    const wanted = CASES[name].setups.filter((setup) => setups.length === 0 || setups.includes(setup));
    if (wanted.length > 0) await benchScene(session, request, wanted);
  }
}
await session.close();
console.log(`\nTook ${Math.round(performance.now() / 1000)} s. Figures and pictures are in ${RESULTS_FOLDER}.`);
