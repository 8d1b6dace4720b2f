import type { Element } from 'slimdom';
import { MAX_FORM_FIELDS } from '../../../kernel/limits.ts';
import type { Message } from '../../shared/wsdl/model.ts';
import type { SchemaIndex } from '../../shared/wsdl/schemas.ts';
import { attributeOf, childOf, childrenOf, qnameAttributeOf } from '../../shared/xml/dom.ts';
import { type QName, qname, splitName } from '../../shared/xml/names.ts';
import { NS } from '../../shared/xml/namespaces.ts';

/** `base` is the local name of a built-in type. Of a facet that is given twice, the nearer counts. */
export type SimpleType = { base: string; choices?: string[]; facets: Map<string, string> };

/** An element, an attribute, or the text of an element that also has attributes. */
export type Field = {
  key: string;
  name: QName;
  kind: 'element' | 'attribute' | 'text';
  isOptional: boolean;
  isList: boolean;
  help?: string;
} & Content;
type Content = { simple: SimpleType; fields?: undefined } | { simple?: undefined; fields: Field[] };

/** The parts of a WSDL message, as trees of fields whose keys are the parts' names. */
export type MessageForm = (Field & { type?: QName })[];

const TEXT: SimpleType = { base: 'string', facets: new Map() };

/** `onTooMany` is called if fields are left out because of their number. */
export function formOfMessage(message: Message | undefined, schemas: SchemaIndex, onTooMany?: () => void): MessageForm {
  const reader = new FieldReader(schemas);
  const form: MessageForm = (message?.parts ?? []).map(({ name, element, type }) => ({
    key: name,
    name: element ?? qname('', name),
    type,
    kind: 'element',
    isOptional: false,
    isList: false,
    ...(element ? reader.contentOf(schemas.elements.get(element)?.source) : reader.contentOfType(type)),
  }));
  if (reader.hasTooMany) onTooMany?.();
  return form;
}

class FieldReader {
  readonly #schemas: SchemaIndex;
  /** The definitions being read. One that contains itself is not entered again. */
  readonly #open = new Set<Element>();
  #count = 0;

  constructor(schemas: SchemaIndex) {
    this.#schemas = schemas;
  }

  get hasTooMany(): boolean {
    return this.#count > MAX_FORM_FIELDS;
  }

  /** Of an element or attribute declaration. */
  contentOf(declaration: Element | undefined): Content {
    const inline = childOf(declaration, NS.xsd, 'complexType') ?? childOf(declaration, NS.xsd, 'simpleType');
    return inline ? this.#contentIn(inline) : this.contentOfType(qnameAttributeOf(declaration, 'type'));
  }

  contentOfType(type: QName | undefined): Content {
    const definition = this.#schemas.types.get(type ?? '');
    if (definition) return this.#contentIn(definition.source);
    return { simple: type ? { base: splitName(type).local, facets: new Map() } : TEXT };
  }

  #contentIn(type: Element): Content {
    if (type.localName === 'simpleType') return { simple: this.#within(type, () => this.#simpleIn(type)) ?? TEXT };
    const fields = this.#within(type, () => this.#fieldsIn(type, false, false)) ?? [];
    const [only] = fields;
    return fields.length === 1 && only?.kind === 'text' && only.simple ? { simple: only.simple } : { fields };
  }

  #simpleIn(type: Element): SimpleType {
    const restriction = childOf(type, NS.xsd, 'restriction');
    const base = this.contentOfType(qnameAttributeOf(restriction, 'base')).simple ?? TEXT;
    const facets = childrenOf(restriction, NS.xsd).map((facet): [string, string] => [
      facet.localName,
      facet.getAttribute('value') ?? '',
    ]);
    const choices = facets.filter(([name]) => name === 'enumeration').map(([, value]) => value);
    return {
      base: base.base,
      choices: choices.length > 0 ? choices : base.choices,
      facets: new Map([...base.facets, ...facets]),
    };
  }

  #fieldsIn(parent: Element, isOptional: boolean, isList: boolean): Field[] {
    return childrenOf(parent, NS.xsd).flatMap((child): Field[] => {
      if (++this.#count > MAX_FORM_FIELDS) return [];
      const mayLack = isOptional || attributeOf(child, 'minOccurs') === '0';
      const repeats = isList || !['0', '1'].includes(attributeOf(child, 'maxOccurs') ?? '1');
      switch (child.localName) {
        case 'element':
          return [this.#field(child, 'element', mayLack, repeats)];
        case 'attribute':
          return [this.#field(child, 'attribute', attributeOf(child, 'use') !== 'required', false)];
        case 'group':
        case 'attributeGroup': {
          const group = this.#global(child);
          return (group && this.#within(group, () => this.#fieldsIn(group, mayLack, repeats))) ?? [];
        }
        case 'extension':
          return [...this.#inherited(child), ...this.#fieldsIn(child, isOptional, isList)];
        case 'restriction':
          return parent.localName === 'simpleContent' ? this.#inherited(child) : this.#fieldsIn(child, false, false);
        case 'annotation':
          return [];
        default:
          return this.#fieldsIn(child, mayLack || child.localName === 'choice', repeats);
      }
    });
  }

  #inherited(derivation: Element): Field[] {
    const { simple, fields } = this.contentOfType(qnameAttributeOf(derivation, 'base'));
    if (fields) return fields;
    if (derivation.parentElement?.localName !== 'simpleContent') return [];
    return [{ key: 'value', name: '', kind: 'text', isOptional: false, isList: false, simple }];
  }

  #field(use: Element, kind: 'element' | 'attribute', isOptional: boolean, isList: boolean): Field {
    const declaration = this.#global(use) ?? use;
    const schema = schemaAround(declaration);
    const form = attributeOf(declaration, 'form') ?? attributeOf(schema, `${kind}FormDefault`);
    const isQualified = declaration !== use || form === 'qualified';
    const namespace = this.#schemas.all.find(({ source }) => source === schema)?.namespace;
    const name = qnameAttributeOf(use, 'ref') ?? qname(isQualified ? namespace : '', attributeOf(use, 'name') ?? '');
    const help = childOf(childOf(declaration, NS.xsd, 'annotation'), NS.xsd, 'documentation')?.textContent?.trim();
    return { key: splitName(name).local, name, kind, isOptional, isList, help, ...this.contentOf(declaration) };
  }

  #global(use: Element): Element | undefined {
    const reference = qnameAttributeOf(use, 'ref');
    if (reference === undefined) return undefined;
    const { namespace, local } = splitName(reference);
    return this.#schemas.all
      .filter((schema) => schema.namespace === namespace)
      .flatMap(({ source }) => childrenOf(source, NS.xsd, use.localName))
      .find((candidate) => attributeOf(candidate, 'name') === local);
  }

  #within<Result>(definition: Element, read: () => Result): Result | undefined {
    if (this.#open.has(definition)) return undefined;
    this.#open.add(definition);
    const result = read();
    this.#open.delete(definition);
    return result;
  }
}

function schemaAround(element: Element): Element {
  return element.localName === 'schema' || !element.parentElement ? element : schemaAround(element.parentElement);
}

/** The fields that a person sees first. The only part of a message needs no heading of its own. */
export function topFieldsOf(form: MessageForm): Field[] {
  return (form.length === 1 && form[0]?.fields) || form;
}

/** The keys that lead to the single value that a plain path selects in a part, and its field. */
export function fieldAt(form: MessageForm, part: string, query: string): { path: string[]; field: Field } | undefined {
  let field: Field | undefined = form.find(({ key }) => key === part);
  if (!field) return undefined;
  const path = topFieldsOf(form) === form ? [part] : [];
  const steps = query
    .split('/')
    .map((step) => step.trim().replace(/^@?([^:]*:)?/, ''))
    .filter((step) => !['', '.', 'text()'].includes(step));
  const namesRoot = steps[0] === splitName(field.name).local && !field.fields?.some(({ key }) => key === steps[0]);
  for (const step of steps.slice(namesRoot ? 1 : 0)) {
    field = field?.fields?.find(({ key, isList }) => key === step && !isList);
    path.push(step);
  }
  return field?.simple && { path, field };
}
