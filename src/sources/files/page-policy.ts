const EMPTY_WASM = 'new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));';

/**
 * Tries what a decoder will do, since the decoders wait for ever for a worker that the page's content security policy
 * has stopped. The KTX2 transcoder alone evaluates strings. The error reads on from the file's name.
 */
export async function checkDecoderMayRun(evaluatesStrings: boolean): Promise<void> {
  const script = `${EMPTY_WASM} ${evaluatesStrings ? 'new Function("");' : ''} postMessage(0);`;
  const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  try {
    await new Promise((resolve, reject) => {
      worker = new Worker(url);
      worker.onmessage = resolve;
      worker.onerror = (event) => {
        event.preventDefault();
        reject(event);
      };
    });
  } catch (cause) {
    const scripts = evaluatesStrings ? 'unsafe-eval' : 'wasm-unsafe-eval';
    throw new Error(
      "is compressed, and the page's content security policy stops its decoder. " +
        `Allow worker-src blob:, connect-src data: and script-src '${scripts}'.`,
      { cause },
    );
  } finally {
    worker?.terminate();
    URL.revokeObjectURL(url);
  }
}
