import { LRUCache } from 'lru-cache';
import { qname } from './names.ts';
import { stringOf, type XPath, type XPathScope, type XPathValue } from './xpath.ts';
import { BORROWED_FUNCTIONS, MENDED_FUNCTIONS } from './xpath1-functions.ts';
import { type Value, xpath } from './xpath1-library.ts';
import { makePathsLinear, meter, nodeSetOf } from './xpath1-paths.ts';
import { xpath1ValueOf } from './xsd-values.ts';

const SHARED_CHARACTERS = 20_000;

// The library writes -0.0000001 as "0.000000-1".
xpath.XNumber.prototype.toString = function (this: Value): string {
  return stringOf(this.numberValue());
};

/** A tree resolves its names only as it runs, so all the places that have one text can share it. */
const trees = new LRUCache<string, ReturnType<typeof xpath.parse>>({
  maxSize: SHARED_CHARACTERS,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod(text) {
    const parsed = xpath.parse(text);
    makePathsLinear(parsed.expression);
    return parsed;
  },
});

/** Throws when the text is no XPath 1.0. */
export function compileXPath1(text: string, scope: XPathScope): XPath {
  const parsed = trees.memo(text);

  function namespaces(prefix: string): string | undefined {
    const namespace = scope.namespaces.get(prefix);
    if (namespace === undefined && prefix !== 'xml') throw new Error(`The prefix "${prefix}" is not declared.`);
    return namespace;
  }

  return (bindings) => {
    const before = meter.visited;
    const result = parsed.evaluate({
      node: bindings.node,
      namespaces,
      variables(name) {
        const value = bindings.variable(name);
        return toLibrary(typeof value === 'string' ? xpath1ValueOf(value, scope.simpleTypeOf(name)) : value);
      },
      functions(local, namespace) {
        const name = qname(namespace, local);
        const own = namespace ? undefined : (BORROWED_FUNCTIONS.get(local) ?? MENDED_FUNCTIONS.get(local));
        if (own) return own;
        if (!scope.hasFunction(name)) return undefined;
        return (_context, ...args) => toLibrary(bindings.call(name, args.map(fromLibrary)));
      },
    });
    bindings.onVisited?.(meter.visited - before);
    return fromLibrary(result);
  };
}

function toLibrary(value: XPathValue): unknown {
  return Array.isArray(value) ? nodeSetOf(value) : value;
}

function fromLibrary(value: Value): XPathValue {
  if (value instanceof xpath.XNodeSet) return value.toArray();
  if (value instanceof xpath.XBoolean) return value.booleanValue();
  return value instanceof xpath.XNumber ? value.numberValue() : value.stringValue();
}
