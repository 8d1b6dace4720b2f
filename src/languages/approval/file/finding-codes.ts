/** What a name in a flow can fail to refer to. */
export type Named = 'step' | 'target' | 'outcome' | 'field' | 'action' | 'exit';

/** Every kind of finding about a flow. The designer has a sentence for each, or does not compile. */
export type FindingCode =
  // The file's shape
  | 'yaml'
  | 'too-large'
  | 'unknown-key'
  | 'invalid-value'
  | 'no-role'
  | 'no-field'
  | 'no-branches'
  | 'invalid-duration'
  // Names and settings
  | `unknown-${Named}`
  | 'duplicate-name'
  | 'duplicate-title'
  | 'invalid-step'
  | 'not-editable'
  | 'not-people'
  | 'never-skipped'
  | 'late-reminder'
  | 'unused-translation'
  // The form
  | 'invalid-form'
  | 'unchecked'
  | 'no-options'
  | 'impossible-limits'
  | 'not-fillable'
  | 'hidden-title'
  // Conditions
  | 'invalid-condition'
  | 'unknown-option'
  | 'may-be-empty'
  | 'no-last-resort'
  // Policies
  | 'circular-field'
  | 'invalid-number'
  | 'invalid-schedule'
  | 'invalid-path'
  | 'unclear-undo'
  | 'unknown-decision'
  | 'unknown-input'
  | 'missing-input'
  | 'unhandled-outcome'
  | 'never-filled'
  | 'child-shows-hidden'
  | 'hidden-with-source'
  | 'not-derived'
  // Paths
  | 'invalid-branch'
  | 'no-join'
  | 'no-outcome'
  | 'unreachable-step'
  | 'unreachable-outcome'
  | 'initiator-overrules'
  | 'nothing-to-rework'
  // Who works here today
  | 'empty-role'
  | 'unknown-calendar'
  | 'unknown-table'
  | 'unknown-column'
  | 'unknown-connection'
  | 'unknown-flow'
  | 'not-given'
  | 'quorum-too-large'
  | 'initiator-only-path';
