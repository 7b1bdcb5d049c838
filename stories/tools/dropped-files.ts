/** A model from the user's disk, as the props that make the kit read it without a network. */
export interface DroppedModel {
  src: string;
  fetch(url: string): Promise<Response>;
}

export type FilesByPath = [path: string, file: File][];

/** The first glTF or GLB among the files. Null when there is none. */
export function serveFiles(files: FilesByPath): DroppedModel | null {
  const [modelPath] = files.find(([path]) => /\.(glb|gltf)$/i.test(path)) ?? [];
  if (!modelPath) return null;
  const nameIn = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
  return {
    src: `/${modelPath.split('/').map(encodeURIComponent).join('/')}`,
    async fetch(url) {
      const wanted = decodeURIComponent(new URL(url).pathname.slice(1));
      // Files that were picked one by one have lost their folders.
      const [, file] =
        files.find(([path]) => path === wanted) ?? files.find(([path]) => nameIn(path) === nameIn(wanted)) ?? [];
      return new Response(file, { status: file ? 200 : 404 });
    },
  };
}

export function listPicked(files: FileList | null): FilesByPath {
  return [...(files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]);
}

/** With all that lies in dropped folders. */
export async function listDropped({ items, files }: DataTransfer): Promise<FilesByPath> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? (await Promise.all(entries.map(listEntry))).flat() : listPicked(files);
}

async function listEntry(entry: FileSystemEntry): Promise<FilesByPath> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: FilesByPath = [];
  // A folder is read a hundred entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(listEntry))).flat());
  }
}
