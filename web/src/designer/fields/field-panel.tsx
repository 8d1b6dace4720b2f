import { Group, Stack, Title } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { own, type Schema } from '../../form/schema.ts';
import classes from '../designer.module.css';
import { useEditing } from '../editor/context.ts';
import { FindingsHere } from '../editor/findings.tsx';
import { Choice, NumberField, TextField, Tick } from '../inputs/basic.tsx';
import { ExpressionInput } from '../inputs/expression-input.tsx';
import { NameField } from '../inputs/name-field.tsx';
import { DeleteButton, PanelHeading } from '../inputs/panel-parts.tsx';
import { useText as useInputText } from '../inputs/texts.ts';
import {
  type Field,
  type FieldKind,
  fieldsOf,
  isNumeric,
  isWorkedOut,
  putField,
  renameField,
  renameProperty,
  setRequired,
} from '../model/fields.ts';
import { toggled, withKeyRenamed } from '../model/flow.ts';
import { isFieldName } from '../model/names.ts';
import type { Edit } from '../model/source.ts';
import { renameColumnInConditions, retypeRules, unguardedUses } from '../model/uses.ts';
import { Currency, TableSource } from '../policy/field-parts.tsx';
import { useText as usePolicyText } from '../policy/texts.ts';
import { FieldList, type Opening } from './field-list.tsx';
import { Options } from './options.tsx';
import { useText } from './texts.ts';
import { useHolder } from './use-holder.ts';
import { WhenEmpty } from './when-empty.tsx';

const FILLERS = ['requester', 'later', 'secret', 'computed'] as const;

export function FieldPanel({ field, table, onOpen }: Opening & { field: Field }): ReactNode {
  const t = useText();
  const badName = useInputText()('name.field');
  const { flow } = useEditing();
  const { fields, kinds, changeHolder, withKind } = useHolder(table);
  const { name, title, kind, schema } = field;
  const [pending, setPending] = useState<{ edit: Edit }>();
  const put = (next: Schema): void => changeHolder((holder) => putField(holder, name, next));
  const back = (): void => onOpen(table === undefined ? undefined : { name: table });
  const policyText = usePolicyText();
  const formula = table === undefined ? own(flow.computed, name) : undefined;
  const filler =
    formula !== undefined
      ? 'computed'
      : table === undefined && flow.hideFromInitiator?.includes(name)
        ? 'secret'
        : schema.readOnly
          ? 'later'
          : 'requester';

  function makeOptional(edit: Parameters<typeof changeHolder>[0]): void {
    if (table !== undefined || unguardedUses(flow, name).length === 0) changeHolder(edit);
    else setPending({ edit: (edited) => edit(edited.form ?? {}, edited) });
  }
  function retype(next: FieldKind): void {
    changeHolder((holder, edited) => {
      const retyped = withKind(schema, next);
      putField(holder, name, retyped);
      if (table === undefined) retypeRules(edited, name, retyped);
    });
  }
  function setFiller(next: (typeof FILLERS)[number]): void {
    (next === 'requester' || next === 'computed' ? changeHolder : makeOptional)((holder, edited) => {
      putField(holder, name, { ...schema, readOnly: next === 'later' || undefined });
      const others = withKeyRenamed(edited.computed ?? {}, name, undefined);
      edited.computed =
        next === 'computed' ? { ...others, [name]: '' } : Object.keys(others).length > 0 ? others : undefined;
      // A secret stays one when it becomes computed.
      if (next !== 'computed') edited.hideFromInitiator = toggled(edited.hideFromInitiator, name, next === 'secret');
      if (next !== 'requester') setRequired(holder, name, false);
    });
  }
  function rename(to: string | undefined): void {
    changeHolder((holder, edited) => {
      if (table === undefined) return renameField(edited, name, to);
      renameProperty(holder, name, to);
      if (to !== undefined) renameColumnInConditions(edited, table, name, to);
    });
    if (to === undefined) back();
    else onOpen({ table, name: to });
  }
  return (
    <Stack p="md" gap="sm">
      <PanelHeading
        title={title}
        kind={table && t('columnOf', { table: fieldsOf(flow.form).find((one) => one.name === table)?.title ?? table })}
        closeLabel={t('close')}
        onClose={back}
      />
      <FindingsHere
        at={(place) => place.view === 'form' && place.field?.name === name && place.field.table === table}
      />
      <TextField
        label={t('label')}
        placeholder={name}
        value={textIn(schema.title)}
        onChange={(next) => put({ ...schema, title: next })}
      />
      <Choice
        label={t('kind')}
        placeholder={t('custom')}
        options={kinds}
        value={kind ?? ('' as FieldKind)}
        onChange={retype}
      />
      {kind === 'money' && <Currency schema={schema} put={put} siblings={fields} />}
      {kind === 'lookup' && <TableSource schema={schema} put={put} />}
      <Particulars field={field} put={put} />
      {(kind === 'choice' || kind === 'choices') && <Options field={field} table={table} />}
      {kind === 'table' && table === undefined && (
        <Stack className={classes.inset} gap={4}>
          <Title order={3}>{t('columns')}</Title>
          <FieldList table={name} onOpen={onOpen} />
        </Stack>
      )}
      <TextField
        label={t('help')}
        value={textIn(schema.description)}
        onChange={(description) => put({ ...schema, description })}
      />
      {table === undefined && (
        <Choice
          label={t('filledBy')}
          description={(filler === 'later' || filler === 'secret') && t('laterHint')}
          inputWrapperOrder={['label', 'input', 'description']}
          options={FILLERS.map((one) => [one, t(`fillers.${one}`)])}
          value={filler}
          onChange={setFiller}
        />
      )}
      {filler === 'computed' && (
        <>
          <ExpressionInput
            label={policyText('formula')}
            description={policyText('formulaHint')}
            value={formula}
            onChange={(text) =>
              changeHolder((_, edited) => Object.assign(edited, { computed: { ...edited.computed, [name]: text } }))
            }
          />
          <Tick
            label={policyText('secret')}
            value={flow.hideFromInitiator?.includes(name)}
            onChange={(isOn) =>
              changeHolder((_, edited) =>
                Object.assign(edited, { hideFromInitiator: toggled(edited.hideFromInitiator, name, isOn) }),
              )
            }
          />
        </>
      )}
      {table === undefined && (isWorkedOut(flow, name) || flow.reveal?.includes(name)) && (
        <Tick
          label={policyText('reveal')}
          value={flow.reveal?.includes(name)}
          onChange={(isOn) =>
            changeHolder((_, edited) => Object.assign(edited, { reveal: toggled(edited.reveal, name, isOn) }))
          }
        />
      )}
      {(filler === 'requester' || field.required) && (
        <Tick
          label={t('required')}
          value={field.required}
          onChange={(isOn) => (isOn ? changeHolder : makeOptional)((holder) => setRequired(holder, name, isOn))}
        />
      )}
      <div>
        <NameField
          label={t('name')}
          description={table === undefined ? t('nameHint') : undefined}
          value={name}
          taken={fields.map((other) => other.name)}
          faultIn={(next) => (isFieldName(next) ? undefined : badName)}
          onRename={rename}
        />
      </div>
      <DeleteButton label={t('remove')} onClick={() => rename(undefined)} />
      {pending && <WhenEmpty field={field} makeOptional={pending.edit} onClose={() => setPending(undefined)} />}
    </Stack>
  );
}

/** The form is whatever the YAML says, until the server has checked it. */
function textIn(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

type ParticularsProps = { field: Field; put: (schema: Schema) => void };

function Particulars({ field, put }: ParticularsProps): ReactNode {
  const t = useText();
  const { kind, schema } = field;
  const limit = (key: 'minimum' | 'maximum' | 'maxLength'): ReactNode => (
    <NumberField
      label={t(key)}
      whole={kind !== 'number' && kind !== 'money'}
      min={key === 'maxLength' ? 0 : undefined}
      value={typeof schema[key] === 'number' ? schema[key] : undefined}
      onChange={(value) => put({ ...schema, [key]: value })}
    />
  );
  if (kind === 'text' || kind === 'longText') return limit('maxLength');
  if (!isNumeric(kind)) return null;
  return (
    <Group grow gap="xs">
      {limit('minimum')}
      {limit('maximum')}
    </Group>
  );
}
