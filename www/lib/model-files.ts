import { RayfrontError } from './error.js';
import type { FileSource, Load, NamedFile } from './files.js';

/** A model: one file, the files that a user picked or dropped (folders too), or files by their paths. */
export type ModelSource = FileSource | FileList | readonly File[] | DataTransfer | ReadonlyMap<string, Blob>;

/** A model's main file, and the way to the files that it names. @internal */
export interface ModelFiles {
  main: NamedFile;
  read(uri: string): Promise<NamedFile>;
}

type Listing = (readonly [path: string, blob: Blob])[];

async function listEntry(entry: FileSystemEntry): Promise<Listing> {
  if (entry.isFile) {
    return [
      [
        entry.fullPath.slice(1),
        await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle)),
      ],
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const listing: Listing = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return listing;
    listing.push(...(await Promise.all(batch.map(listEntry))).flat());
  }
}

/** Nothing for a single file. It reads a drop before it returns, while the browser still allows that. */
function list(source: ModelSource): Listing | Promise<Listing> | undefined {
  if (source instanceof Map) return [...source];
  // A worker has no drops.
  if (globalThis.DataTransfer && source instanceof DataTransfer) {
    const entries = Array.from(source.items, (item) => item.webkitGetAsEntry()).filter(
      (entry) => entry !== null,
    );
    if (!entries.some((entry) => entry.isDirectory)) return list(source.files);
    return Promise.all(entries.map(listEntry)).then((listings) => listings.flat());
  }
  if (!(source instanceof FileList || Array.isArray(source))) return undefined;
  return Array.from(source as ArrayLike<File>, (file) => {
    if (!(file instanceof File))
      throw new RayfrontError('invalid-argument', 'a list of files must hold Files');
    return [file.webkitRelativePath || file.name, file] as const;
  });
}

/** Exporters write file names where URIs belong, so a `#` or a lone `%` is part of the name. */
const escapeUri = (uri: string): string => uri.replace(/#|%(?![0-9a-f]{2})/gi, encodeURIComponent);

/** One spelling for a URI or a path, whatever its slashes, dots, escapes and case. */
function canonical(uri: string, base = '/'): string {
  const relative = escapeUri(uri.normalize()).replace(/^[a-z]:/i, '');
  return new URL(relative, new URL(base, 'http://files')).pathname.toLowerCase();
}

const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function mainOf(listing: Listing): Listing[number] {
  // macOS adds a "._" twin of every file to archives and memory sticks.
  const models = listing.filter(([path]) => /\.gl(b|tf)$/i.test(path) && !fileName(path).startsWith('._'));
  const main = listing.length === 1 ? listing[0] : models[0];
  if (!main) throw new RayfrontError('not-found', `none of the ${listing.length} files is a .gltf or a .glb`);
  return main;
}

/** @internal */
export async function openModel(
  source: ModelSource,
  baseUrl: string | URL | undefined,
  load: Load,
): Promise<ModelFiles> {
  const listing = (await list(source)) ?? false;
  const named = ([path, blob]: Listing[number]): File => new File([blob], path, { type: blob.type });
  const main = await load.read(listing ? named(mainOf(listing)) : (source as FileSource));
  const paths = (listing || []).map(([path]) => canonical(path));
  const base =
    baseUrl === undefined ? main.url : new URL(baseUrl, globalThis.document?.baseURI ?? location.href);

  function locate(uri: string): FileSource {
    if (listing && URL.canParse(escapeUri(uri), 'http://files')) {
      const wanted = canonical(uri, canonical(main.name));
      // Picking files loses their folders, so the name alone will do.
      const found =
        listing[paths.indexOf(wanted)] ??
        listing[paths.findIndex((path) => fileName(path) === fileName(wanted))];
      if (found) return named(found);
    }
    if (URL.canParse(escapeUri(uri), base)) return new URL(escapeUri(uri), base);
    const advice = 'Pass all of its files together, or a baseUrl.';
    throw new RayfrontError('not-found', `cannot load ${main.name}: it needs the file "${uri}". ${advice}`);
  }
  return { main, read: async (uri) => load.read(locate(uri)) };
}
