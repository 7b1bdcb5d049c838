import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

const ENDINGS = ['', '.ts', '.tsx', '/index.ts'];
const known = new Map();

/** The project's own files that a file imports: for values, for types or lazily. */
function listImports(file, text) {
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const paths = fileName.startsWith('.') ? ENDINGS.map((ending) => resolve(dirname(file), fileName) + ending) : [];
    const target = paths.find((path) => existsSync(path) && statSync(path).isFile());
    return target ? [{ target, pos }] : [];
  });
}

function importsOf(file) {
  const { mtimeMs } = statSync(file);
  if (known.get(file)?.mtimeMs !== mtimeMs)
    known.set(file, { mtimeMs, imports: listImports(file, readFileSync(file, 'utf8')) });
  return known.get(file).imports;
}

/** The shortest chain of imports from one file to another, if there is any. */
function findChain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains)
    for (const { target } of importsOf(file)) if (!chains.has(target)) chains.set(target, [...chain, target]);
  return chains.get(to);
}

/** An ESLint rule. That of eslint-plugin-import passes over type imports. */
export const noImportCycles = {
  meta: { type: 'problem', messages: { cycle: 'This import leads back here: {{chain}}.' } },
  create: (context) => ({
    Program() {
      const { filename, sourceCode, cwd } = context;
      for (const { target, pos } of listImports(filename, sourceCode.text)) {
        const chain = findChain(target, filename)
          ?.map((file) => relative(cwd, file))
          .join(' > ');
        if (chain) context.report({ loc: sourceCode.getLocFromIndex(pos), messageId: 'cycle', data: { chain } });
      }
    },
  }),
};
