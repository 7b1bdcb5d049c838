// The library build embeds these files, each in a lazy chunk. Left to three, they are found by `import.meta.url`, which
// is wrong once a development server has pre-bundled it.

export async function importDracoFiles(): Promise<{ js: string; wasm: string }> {
  const [js, wasm] = await Promise.all([
    import('three/examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js?url'),
    import('three/examples/jsm/libs/draco/gltf/draco_decoder.wasm?url'),
  ]);
  return { js: js.default, wasm: wasm.default };
}

export async function importBasisFiles(): Promise<{ js: string; wasm: string }> {
  const [js, wasm] = await Promise.all([
    import('three/examples/jsm/libs/basis/basis_transcoder.js?url'),
    import('three/examples/jsm/libs/basis/basis_transcoder.wasm?url'),
  ]);
  return { js: js.default, wasm: wasm.default };
}
