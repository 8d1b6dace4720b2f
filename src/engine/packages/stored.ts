// A package's files as the table `packages` holds them: as JSON, which for a large package is gzip in base64.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { createGzip, gunzip } from 'node:zlib';
import { LARGE_VALUE_CHARACTERS } from '../../kernel/limits.ts';
import type { PackageFiles } from './files.ts';

export function isLarge(files: PackageFiles): boolean {
  return Object.values(files).reduce((sum, { length }) => sum + length, 0) > LARGE_VALUE_CHARACTERS;
}

/** Every other commit waits while this text is written, so it is worth making short. */
export async function toStored(files: PackageFiles): Promise<string> {
  if (!isLarge(files)) return JSON.stringify(files);
  return (await buffer(Readable.from(jsonInPieces(files)).pipe(createGzip()))).toString('base64');
}

export async function fromStored(stored: string): Promise<PackageFiles> {
  if (stored.startsWith('{')) return JSON.parse(stored);
  return JSON.parse((await promisify(gunzip)(Buffer.from(stored, 'base64'))).toString());
}

function* jsonInPieces(files: PackageFiles): Generator<string> {
  yield '{';
  for (const [at, [path, text]] of Object.entries(files).entries())
    yield `${at > 0 ? ',' : ''}${JSON.stringify(path)}:${JSON.stringify(text)}`;
  yield '}';
}
