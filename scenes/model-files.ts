export const isGltf = (file: string): boolean => /\.gl(b|tf)$/i.test(file);
export const modelUrl = (file: string): string => `/models/${file}`;

/** The glTF files under `R3F_LOD_MODELS`, tiles aside, and the OBJ files of its `twin` folder. */
export function selectModels(files: string[]): string[] {
  return files.filter((file) => (isGltf(file) && !file.startsWith('tilesets/')) || /^twin\/.*\.obj$/i.test(file));
}
