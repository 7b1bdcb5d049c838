// The script of a worker that only decodes tiles, and so starts much sooner than a build worker.
import { expose } from 'comlink';
import { decodeTile } from '../../formats/tileset/decode-tile';
import { holdLock } from '../../worker/lifeline';

expose({ decodeTile, holdLock });
