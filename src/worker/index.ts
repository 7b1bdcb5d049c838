// The script of a build worker. Apps with a strict content security policy start it through `createWorker`.
import { expose, transfer } from 'comlink';
import { listBuffers } from '../levels/buffers';
import { Builder } from './builder';

class TransferringBuilder extends Builder {
  override async build(...job: Parameters<Builder['build']>): ReturnType<Builder['build']> {
    const tree = await super.build(...job);
    return transfer(tree, [...listBuffers(tree)]);
  }
}

expose(new TransferringBuilder());
