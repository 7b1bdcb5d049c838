#!/usr/bin/env node
import { Command } from 'commander';
import { version } from './version';
import { buildCommand } from './commands/build';
import { verifyCommand } from './commands/verify';
import { viewCommand } from './commands/view';
import { workerCommand } from './commands/worker';
import { describeError } from './errors';

const program = new Command('r3f-lod').description('Levels and tiles from any big model.').version(version);
for (const command of [buildCommand, verifyCommand, viewCommand, workerCommand]) program.addCommand(command);

program.parseAsync().catch((error: unknown) => {
  console.error(`r3f-lod: ${describeError(error)}`);
  process.exitCode = 1;
});
