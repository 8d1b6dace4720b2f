export type Json = null | boolean | number | string | Json[] | JsonObject;
/** A key whose value is `undefined` is simply absent once stored. */
export type JsonObject = { [key: string]: Json | undefined };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Several times quicker than `structuredClone`, or a trip through text. */
export function copyJson<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(copyJson) as Value;
  const copy = { ...value };
  for (const name in copy) if (typeof copy[name] === 'object') copy[name] = copyJson(copy[name]);
  return copy;
}

/** True only if both would be written as the same text. `isSameMember` compares an object's own members. */
export function isSameJson(
  value: unknown,
  copy: unknown,
  isSameMember: (one: unknown, other: unknown) => boolean = isSameJson,
): boolean {
  if (value === copy) return true;
  if (typeof value !== 'object' || typeof copy !== 'object' || value === null || copy === null) return false;
  if (Array.isArray(value) || Array.isArray(copy)) {
    if (!Array.isArray(value) || !Array.isArray(copy) || value.length !== copy.length) return false;
    for (let at = 0; at < value.length; at++)
      if (value[at] !== copy[at] && !isSameJson(value[at], copy[at])) return false;
    return true;
  }
  const names = Object.keys(copy);
  let at = 0;
  for (const name in value) {
    const member = (value as JsonObject)[name];
    if (name === names[at]) {
      const other = (copy as JsonObject)[name];
      if (member !== other && !isSameMember(member, other)) return false;
      at++;
    } else if (member !== undefined) return false;
  }
  return at === names.length;
}

/** JSON with sorted keys, so that equal values have equal text and equal hashes. */
export function canonicalJson(value: Json): string {
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  let members = '';
  for (const key of sortedKeys(value)) {
    const member = value[key];
    if (member !== undefined) members += `${members && ','}${quoted(key)}:${canonicalJson(member)}`;
  }
  return `{${members}}`;
}

/** Up to this many, sorting by insertion is several times quicker than `sort`. */
const FEW_KEYS = 24;

function sortedKeys(object: JsonObject): string[] {
  const keys = Object.keys(object);
  if (keys.length > FEW_KEYS) return keys.sort();
  for (let next = 1; next < keys.length; next++) {
    const key = keys[next] as string;
    let at = next;
    for (; at > 0 && (keys[at - 1] as string) > key; at--) keys[at] = keys[at - 1] as string;
    keys[at] = key;
  }
  return keys;
}

const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

/** Every history event passes through here, and a call to `JSON.stringify` costs more than this test. */
function quoted(text: string): string {
  return NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text);
}
