import type { PackageSource } from '../../../kernel/machine.ts';
import type { Steps } from '../../../kernel/steps.ts';

const COMMENT = /<!--[\s\S]*?(?:-->|$)/;
/** These attributes hold names that look like addresses. */
const NAME = /\b(?:xmlns(?::[\w.-]{1,80})?|(?:targetN|n)amespace|importType|transport|soapAction)\s*=\s*["'][^"']*/;
const ORIGIN = /(https?:\/\/[\w.:[\]-]+)/;
const SCAN = new RegExp([COMMENT, NAME, ORIGIN].map(({ source }) => source).join('|'), 'gi');

/** The origins that a package's author wrote down, and that its processes may therefore call. */
export function* originsWrittenIn(source: PackageSource): Steps<Set<string>> {
  const origins = new Set<string>();
  for (const path of source.paths) {
    for (const [, url] of source.read(path)?.matchAll(SCAN) ?? []) {
      if (url && URL.canParse(url)) origins.add(new URL(url).origin);
      yield;
    }
    yield;
  }
  return origins;
}
