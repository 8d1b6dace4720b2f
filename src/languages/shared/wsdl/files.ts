import { posix } from 'node:path';
import type { Element } from 'slimdom';
import type { Diagnostic } from '../../../kernel/diagnostic.ts';
import type { PackageSource } from '../../../kernel/machine.ts';
import type { Steps } from '../../../kernel/steps.ts';
import { nameOf, qname } from '../xml/names.ts';
import { NS } from '../xml/namespaces.ts';
import { type ParsedSource, parseSource, parseSourceInSteps } from '../xml/source.ts';
import { targetNamespaceOf } from './read.ts';

export type DocumentKind = 'wsdl' | 'xsd';

export function kindOf(root: Element): DocumentKind | undefined {
  if (nameOf(root) === qname(NS.wsdl, 'definitions')) return 'wsdl';
  return nameOf(root) === qname(NS.xsd, 'schema') ? 'xsd' : undefined;
}

/** The path that a location in the file `from` points to. Undefined for a URL or an absolute path. */
export function resolveLocation(from: string, location: string): string | undefined {
  const path = location.replaceAll('\\', '/').replace(/(%[0-9a-f]{2})+/gi, decodeEscapes);
  if (/^([a-z][a-z0-9+.-]*:|\/)/i.test(path)) return undefined;
  return posix.join(posix.dirname(from), path);
}

function decodeEscapes(escapes: string): string {
  return Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();
}

/** The XML files of one package, each parsed at most once. */
export class PackageFiles {
  readonly source: PackageSource;
  readonly #builtIn: ReadonlyMap<string, string>;
  readonly #parsed = new Map<string, ParsedSource>();

  /** `builtIn` maps a namespace to the text of a WSDL or schema that may be imported by that namespace alone. */
  constructor(source: PackageSource, builtIn: Readonly<Record<string, string>> = {}) {
    this.source = source;
    this.#builtIn = new Map(Object.entries(builtIn));
  }

  pathsEndingIn(extension: 'bpel' | DocumentKind): string[] {
    return this.source.paths.filter((path) => path.toLowerCase().endsWith(`.${extension}`));
  }

  /** Parses the files that a compiler is likely to ask for, with chances to pause that `parse` cannot give. */
  *parseAhead(): Steps<void> {
    for (const path of this.source.paths.filter((one) => /\.(bpel|ht|wsdl|xsd)$/i.test(one))) {
      const text = this.source.read(path);
      if (text !== undefined) this.#parsed.set(path, yield* parseSourceInSteps(path, text));
    }
  }

  /** Undefined when the file is missing or out of reach. */
  parse(path: string): ParsedSource | undefined {
    return this.#once(path, () => this.source.read(path));
  }

  /** A built-in document's file name is its namespace. */
  builtIn(namespace: string): Element | undefined {
    const parsed = this.#builtIn.has(namespace) && this.#once(namespace, () => this.#builtIn.get(namespace));
    return parsed && 'root' in parsed ? parsed.root : undefined;
  }

  /** The package's documents of one kind, and why the files with that extension that are not XML were left out. */
  documents(kind: DocumentKind): { roots: Element[]; errors: Diagnostic[] } {
    const files = this.pathsEndingIn(kind).flatMap((path) => this.parse(path) ?? []);
    return {
      roots: files.flatMap((file) => ('root' in file && kindOf(file.root) === kind ? file.root : [])),
      errors: files.flatMap((file) => ('error' in file ? file.error : [])),
    };
  }

  withNamespace(kind: DocumentKind, namespace: string): Element[] {
    return this.documents(kind).roots.filter((root) => targetNamespaceOf(root) === namespace);
  }

  #once(file: string, read: () => string | undefined): ParsedSource | undefined {
    // A miss is not remembered, since a running process may ask for any path that a message gives it.
    const text = this.#parsed.has(file) ? undefined : read();
    if (text !== undefined) this.#parsed.set(file, parseSource(file, text));
    return this.#parsed.get(file);
  }
}
