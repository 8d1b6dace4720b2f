import type { FastifyRequest } from 'fastify';
import type { DirectoryView } from '../../kernel/directory.ts';

const MAX_LANGUAGES = 10;

/** The person's own language, and then those of `Accept-Language` in the order written. */
export function languagesOf({ caller, headers }: FastifyRequest, directory: DirectoryView): string[] {
  const accepted = headers['accept-language']?.split(',', MAX_LANGUAGES).map((item) => item.split(';')[0]?.trim());
  const wanted = [directory.person(caller.id)?.language, ...(accepted ?? [])];
  return wanted.filter((language): language is string => Boolean(language));
}
