// Every stated limit. `npm run generate` makes the tables of the manual's page on limits from this file: a section is a
// table, and a constant's comment is its row, so the comments are written for users.

const MEGABYTE = 2 ** 20;
const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

// # Requests

/** The body of a request, unless another row names that kind of body. */
export const MAX_BODY_BYTES = 4 * MEGABYTE;
/** The body of an operation on a task, or of a draft, which leaves room for JSON's escapes. */
export const MAX_TASK_BODY_BYTES = 8 * MEGABYTE;
/** The body that starts a case together with its files, which are a third larger in base64. Further files can be added afterwards. */
export const MAX_START_BODY_BYTES = 38 * MEGABYTE;
/** How long a body may pause before its request gets 408. */
export const MAX_BODY_PAUSE_MS = 30_000;
/** How long a whole request may take to arrive. The largest body needs 22 minutes at 50 KB a second. */
export const MAX_UPLOAD_MS = 30 * MINUTE_MS;
/** The levels of nesting in a JSON body. */
export const MAX_JSON_DEPTH = 64;
/** The items on one page of a list. */
export const MAX_PAGE_ITEMS = 500;
/** The characters of an `Idempotency-Key`. */
export const MAX_IDEMPOTENCY_KEY_CHARACTERS = 255;
/** How long an `Idempotency-Key` and its answer are remembered. */
export const IDEMPOTENCY_MS = 30 * DAY_MS;

// # Load on one server

/** The commands that wait for a commit. Further ones get 503. */
export const MAX_QUEUED_COMMANDS = 5000;
/** The bytes that have come of large bodies under way. One caller gets half of what the others leave, and then 503. Callers with no credentials have as much again between them. */
export const MAX_BYTES_UNDER_WAY = 128 * MEGABYTE;
/** The window in which the next row is counted. */
export const RATE_WINDOW_MS = 10_000;
/** The requests of one caller. Further ones get 429 until the window ends. */
export const MAX_REQUESTS_PER_WINDOW = 50_000;
/** The requests of one caller that are under way, apart from workers' claims. Further ones get 429. */
export const MAX_REQUESTS_UNDER_WAY = 2000;
/** How long a server that is stopping waits for the requests under way, before it closes their connections. */
export const DRAIN_MS = 20_000;
/** How long a stop takes at most. */
export const MAX_STOP_MS = 28_000;
/** The streams of live updates that one person has open. */
export const MAX_EVENT_STREAMS_PER_PERSON = 30;
/** How long a step runs on the thread that serves requests, before it is taken again on another. */
export const LIGHT_STEP_MS = 50;
/** The characters from which a message, a variable or a package is large, and is read on another thread. */
export const LARGE_VALUE_CHARACTERS = 2 ** 18;
/** The time of one step on another thread. Past it, the instance gets an incident. */
export const MAX_STEP_MS = MINUTE_MS;
/** The memory of one step on another thread. Past it, the instance gets an incident. */
export const MAX_STEP_BYTES = 2048 * MEGABYTE;
/** The heavy steps of one deployment that wait for a thread. Further ones get 503. */
export const MAX_WAITING_JOBS = 1000;
/** The outgoing calls under way. Further ones wait. */
export const MAX_CALLS_UNDER_WAY = 512;
/** The outgoing calls under way for one deployment or webhook. Further ones wait. */
export const MAX_CALLS_PER_LANE = 128;

// # Packages and instances

/** The text of a package, or what its zip expands to. */
export const MAX_PACKAGE_BYTES = 20 * MEGABYTE;
/** The files of a package. */
export const MAX_PACKAGE_FILES = 1000;
/** The body of a deployment, which leaves room for JSON's escapes. */
export const MAX_PACKAGE_BODY_BYTES = 30 * MEGABYTE;
/** The state of one instance, as JSON. Past it, the caller gets 413, or the instance an incident. */
export const MAX_STATE_BYTES = 64 * MEGABYTE;

/** The levels of children below an instance. */
export const MAX_CHILD_DEPTH = 20;
/** The ticks of a schedule that are made up for after an outage. Older ones are skipped, and the audit log says so. */
export const MAX_MISSED_TICKS = 100;

// # People and signing in

/** The members of a role. */
export const MAX_ROLE_MEMBERS = 20_000;
/** The size of a file of people. */
export const MAX_SHEET_BYTES = 10 * MEGABYTE;
/** The body that carries a file of people, which leaves room for JSON's escapes. */
export const MAX_SHEET_BODY_BYTES = 32 * MEGABYTE;
/** The rows in a file of people. */
export const MAX_SHEET_ROWS = 50_000;
/** The lines above the header of a file of people. */
export const MAX_TITLE_LINES = 20;
/** The problems that an import reports. */
export const MAX_PROBLEMS = 100;
/** The attributes of one person. */
export const MAX_ATTRIBUTES = 100;
/** The characters of an attribute's text, or of a cell in a lookup table. */
export const MAX_CELL_LENGTH = 2000;
/** The absences of one person. */
export const MAX_ABSENCES = 100;
/** The substitutes in a chain, when a substitute is away too. */
export const MAX_SUBSTITUTE_CHAIN = 5;
/** The tokens that a person makes. An administrator can make more for them. */
export const MAX_OWN_TOKENS = 100;
/** The fewest characters in a password. */
export const MIN_PASSWORD_CHARACTERS = 10;
/** The most characters in a password. */
export const MAX_PASSWORD_CHARACTERS = 200;
/** How long a session lasts. */
export const SESSION_MS = 7 * DAY_MS;
/** How long an invitation's link works. */
export const INVITATION_MS = 7 * DAY_MS;
/** How long a link for a new password works. */
export const RESET_LINK_MS = 60 * MINUTE_MS;
/** The window in which the next five rows are counted. Past them, the answer is 429. */
export const ATTEMPT_WINDOW_MS = 15 * MINUTE_MS;
/** Wrong passwords for one account from one address. */
export const MAX_ATTEMPTS_PER_ACCOUNT_AND_ADDRESS = 10;
/** Wrong passwords for one account. It is looser, so that a stranger cannot easily lock someone out. */
export const MAX_ATTEMPTS_PER_ACCOUNT = 100;
/** Attempts to sign in from one address. */
export const MAX_ATTEMPTS_PER_ADDRESS = 300;
/** Mails with a link for a new password, to one person. */
export const MAX_RESET_MAILS = 3;
/** A person's changes to their own language, absences and tokens, each of which briefly holds up every node. */
export const MAX_OWN_CHANGES = 60;
/** How long an LDAP server may take to connect, and for each answer. */
export const LDAP_TIMEOUT_MS = 30_000;

// # Flow files

/** The characters of a flow file. */
export const MAX_FLOW_CHARACTERS = 500_000;
/** The YAML aliases in a flow file. */
export const MAX_YAML_ALIASES = 200;
/** The values in a flow file, once its aliases are written out. */
export const MAX_FLOW_VALUES = 50_000;
/** The values in a form, once its references are written out. */
export const MAX_FORM_VALUES = 5_000;
/** The levels of nesting in a flow file, and in a case's data. */
export const MAX_NESTING = 32;
/** The steps of a flow. */
export const MAX_STEPS = 300;
/** The parallel steps inside one another. */
export const MAX_BRANCH_DEPTH = 10;
/** The characters of a name in a flow file. */
export const MAX_NAME_LENGTH = 128;
/** The characters of a title. */
export const MAX_TITLE_LENGTH = 200;
/** The levels of managers that a step can go up. */
export const MAX_MANAGER_LEVELS = 20;
/** The reminders of a step. */
export const MAX_REMINDERS = 10;
/** The days in a duration. */
export const MAX_DURATION_DAYS = 366;
/** The characters of a condition. */
export const MAX_CONDITION_LENGTH = 2_000;
/** How deeply a condition nests `all`, `exists`, `map` and `filter`. Each level multiplies its cost. */
export const MAX_CONDITION_LOOPS = 2;
/** The steps in working out one expression. Two loops over the longest lists fit, with a few operations each. */
export const MAX_EXPRESSION_WORK = 10_000_000;
/** The characters of a field's `pattern`. */
export const MAX_PATTERN_LENGTH = 1_000;
/** The characters of a value whose field has a `format`. */
export const MAX_FORMATTED_LENGTH = 2_048;
/** The findings that `check` reports for a flow. */
export const MAX_DIAGNOSTICS = 100;

// # Cases and tasks

/** The characters of a case's data, as JSON. */
export const MAX_DATA_CHARACTERS = 500_000;
/** The values in a case's data. */
export const MAX_DATA_VALUES = 20_000;
/** The items of a list in a case's data. */
export const MAX_LIST_ITEMS = 1_000;
/** The comments on a case, or on a task. */
export const MAX_COMMENTS = 1_000;
/** The characters of a comment. */
export const MAX_COMMENT_LENGTH = 10_000;
/** The people to whom a shared task is offered by name. Past it, the task is offered to their role. */
export const MAX_OFFERED_BY_NAME = 200;
/** The people who are added to the steps of one case, all together. */
export const MAX_JOINERS = 100;
/** The files that a case, or a task, holds at one time. */
export const MAX_ATTACHMENTS = 50;
/** The size of a case's file, unless its flow says otherwise. */
export const DEFAULT_ATTACHMENT_MEGABYTES = 10;
/** The largest size that a flow may allow for a file. */
export const MAX_ATTACHMENT_MEGABYTES = 25;
/** The size of a task's file. */
export const MAX_ATTACHMENT_BYTES = 5 * MEGABYTE;
/** The files of a case. Removed ones count too, since they stay on record. */
export const MAX_STORED_FILES = 500;
/** The size of all the files of a case, removed ones included. */
export const MAX_STORED_FILE_BYTES = 100 * MEGABYTE;
/** The characters of a file's name. */
export const MAX_FILE_NAME_LENGTH = 255;
/** The size of a dossier, unpacked. */
export const MAX_DOSSIER_BYTES = 500 * MEGABYTE;
/** The characters of the output that is saved on a task. */
export const MAX_SAVED_CHARACTERS = 2 ** 20;
/** The characters of a draft, which holds a case's data as it was and as it was changed. */
export const MAX_DRAFT_CHARACTERS = 1_200_000;
/** The characters of all the drafts of one person, where each draft but the last counts 1,000 more. */
export const MAX_DRAFTS_CHARACTERS = 20_000_000;
/** The users and roles in one assignment, nomination or forwarding of a task, and the actions of one `createTask`. */
export const MAX_NAMED_PEOPLE = 1000;
/** The cases that a report's totals and charts count. An export has no such limit. */
export const MAX_SUMMARISED_CASES = 100_000;
/** The cases from which a report takes its time per step. */
export const MAX_TIMED_CASES = 1000;
/** The groups in a report. */
export const MAX_REPORT_GROUPS = 5000;
/** The past cases that one rehearsal replays. */
export const MAX_REHEARSED_CASES = 1000;
/** How long a rehearsal works out the expressions of one case. Past it, that case counts as unknown. An action of a trial run is refused past it. */
export const MAX_REHEARSED_CASE_MS = 200;
/** How long a list with `where` looks for the cases of one page. It then gives what it has, and `next`. */
export const MAX_PAGE_SEARCH_MS = 2000;
/** The people in a trial run. */
export const MAX_TRIAL_PEOPLE = 200;
/** The actions in a trial run. */
export const MAX_TRIAL_ACTIONS = 200;

// # Policies

/** The rows of a lookup table. */
export const MAX_LOOKUP_ROWS = 50_000;
/** The columns of a lookup table. */
export const MAX_LOOKUP_COLUMNS = 100;
/** The body that carries a lookup table. Every node holds all tables in memory. */
export const MAX_LOOKUP_BYTES = 16 * MEGABYTE;
/** What an uploaded .xlsx workbook unpacks to. */
export const MAX_WORKBOOK_BYTES = 64 * MEGABYTE;
/** The children that one step starts with `each`. */
export const MAX_CHILDREN = 1000;
/** The days between the two dates of `workingDays`. */
export const MAX_COUNTED_DAYS = 3660;
/** The size of the answer to an HTTP step. */
export const MAX_HTTP_ANSWER_BYTES = MEGABYTE;
/** How long one attempt of an HTTP step takes. */
export const HTTP_STEP_TIMEOUT_MS = MINUTE_MS;
/** The redirects that an HTTP step follows, within its connection's origin. */
export const MAX_REDIRECTS = 5;

// # Mail and webhooks

/** The attempts to deliver a mail or a webhook. With pauses that double up to an hour, they span three days. */
export const DELIVERY_ATTEMPTS = 84;
/** How long a mail server may take to answer. */
export const SMTP_TIMEOUT_MS = 30_000;
/** How long a webhook's receiver or a chat service may take to answer. */
export const WEBHOOK_TIMEOUT_MS = 15_000;
/** The longest `Retry-After` of a receiver that is followed. */
export const MAX_RETRY_AFTER_MS = DAY_MS;
/** How long something that was given up can be sent again. */
export const KEEP_UNDELIVERED_MS = 30 * DAY_MS;

// # XML and SOAP

/** The size of a SOAP request, or of a partner's answer, also once it is expanded. */
export const MAX_MESSAGE_BYTES = 16 * MEGABYTE;
/** The elements inside one another in any XML document. It keeps every walk far from the end of the stack. */
export const MAX_XML_DEPTH = 256;
/** The attributes on one element, with the namespaces in scope there. */
export const MAX_XML_ATTRIBUTES = 512;
/** The elements, attributes, texts and comments in one document. Each takes some hundred bytes of memory. */
export const MAX_XML_NODES = 1_000_000;
/** The time of one XPath expression, with any stylesheet that it runs. */
export const MAX_EVALUATION_MS = 10_000;
/** The packages whose compiled stylesheets are kept. Others are compiled again when they are needed. */
export const MAX_XSLT_REALMS = 16;
/** The attachments in one MTOM message. */
export const MAX_MTOM_ATTACHMENTS = 1000;
/** The characters of a message within which its UsernameToken must end. */
export const MAX_CREDENTIALS_OFFSET = 65_536;
/** The characters of the headers that belong to no part, each counted with the namespaces that it inherits. */
export const MAX_UNBOUND_HEADERS_LENGTH = 1_000_000;
/** How long one attempt to call a partner takes, unless its settings say otherwise. */
export const DEFAULT_TIMEOUT_MS = MINUTE_MS;
/** The longest time that a partner's settings may give an attempt. */
export const MAX_TIMEOUT_MS = 10 * MINUTE_MS;
/** How often a failed call is tried again, unless its settings say otherwise. */
export const DEFAULT_RETRIES = 4;
/** The most retries that a partner's settings may ask for. */
export const MAX_RETRIES = 100;
/** The attempts to deliver a task's result, or a reply to a `ReplyTo`. They span about half an hour. */
export const CALLBACK_ATTEMPTS = 13;
/** The users, or the roles, to whom one deployment is granted. */
export const MAX_GRANTS = 1000;

// # BPEL

/** The activities of one instance that are under way at once, such as the branches of a parallel `forEach`. */
export const MAX_FRAMES = 50_000;
/** The completed scopes that one scope remembers for compensation. */
export const MAX_COMPENSATIONS = 50_000;
/** The tasks that one instance holds at once. */
export const MAX_PROCESS_TASKS = 10_000;
/** The characters that one `copy` writes. */
export const MAX_COPY_LENGTH = 64 * 2 ** 20;
/** The correlation sets on one message. Routing tries every combination of them. */
export const MAX_CORRELATIONS = 8;
/** The history events of one type that are recorded for one activity's faults and compensation. */
export const MAX_REPEATED_EVENTS = 20;

// # WS-HumanTask and the task manager

/** The characters of a task's title or subject. */
export const MAX_HEADING_LENGTH = 1000;
/** The characters of a task's description. */
export const MAX_DESCRIPTION_LENGTH = 50_000;
/** The characters of a user's id, a role's name or an action in `createTask`. */
export const MAX_TASK_NAME_LENGTH = 200;
/** The characters of XML in the input of `createTask`, or in its output. */
export const MAX_DATA_LENGTH = 1_000_000;
/** The levels of nesting in a task's output, which must still fit into a message. As `fields`, it meets the limit for JSON first. */
export const MAX_OUTPUT_DEPTH = 100;
/** The parts of one routed task. */
export const MAX_SUBTASKS = 200;
/** The fields in the form of one message, with the groups around them. Further ones are not shown. */
export const MAX_FORM_FIELDS = 2000;
/** The tasks that one query gives. */
export const MAX_QUERIED_TASKS = 10_000;
/** The characters in all the clauses of one query. */
export const MAX_CLAUSES_LENGTH = 2000;

// # BPMN

/** The tokens of one instance. */
export const MAX_BPMN_TOKENS = 100_000;
/** The instances of one multi-instance activity. */
export const MAX_BPMN_INSTANCES = 10_000;
/** The jobs that a parallel multi-instance service task offers at once. Each further one comes as one is done. */
export const MAX_BPMN_OPEN_JOBS = 100;
/** The moves of an instance, about six for each element, with no input between them. Past it, it has an incident. */
export const MAX_BPMN_MOVES = 1_000_000;
/** The attempts at a job. A model that asks for more gets this many. */
export const MAX_BPMN_ATTEMPTS = 1000;
/** The characters of a value that an expression makes. When it is stored, it and each value inside it count two more. */
export const MAX_BPMN_VALUE_CHARACTERS = 4_000_000;
/** The nesting of a value that an expression makes. */
export const MAX_BPMN_VALUE_DEPTH = 100;
/** The nesting of an expression in Unified EL, where each operator of a chain counts. */
export const MAX_EL_DEPTH = 200;
/** The nesting of a form's groups. */
export const MAX_BPMN_FORM_DEPTH = 20;
/** The positions of tokens that `check` tries in one scope. Past it, it warns that it has not tried all. */
export const MAX_BPMN_CHECKED_STATES = 20_000;
/** How long a worker for Camunda may lock a job, or put off its next attempt. */
export const MAX_LOCK_MS = 366 * 24 * 60 * MINUTE_MS;
/** The jobs that one `fetchAndLock` gives. */
export const MAX_FETCHED_JOBS = 1000;

// # Decisions and FEEL

/** The steps of one decision, with those that it requires, or of one expression. A step is about one operator, one item of a list, or 16 characters. */
export const MAX_FEEL_STEPS = 2_000_000;
/** The characters of one FEEL expression. */
export const MAX_FEEL_CHARACTERS = 100_000;
/** The operations that one FEEL expression nests or chains, and the types that are defined through one another. */
export const MAX_FEEL_NESTING = 400;
/** The calls of functions inside one another, and the decisions in one chain of requirements. */
export const MAX_FEEL_CALL_DEPTH = 400;
/** The characters of a pattern in FEEL. With its counted repeats written out, it may be four times as long. */
export const MAX_FEEL_PATTERN_SIZE = 10_000;
/** The warnings that one decision reports. */
export const MAX_FEEL_FINDINGS = 20;
/** The rules of a decision table. */
export const MAX_TABLE_RULES = 20_000;
/** The inputs and outputs of a decision table. */
export const MAX_TABLE_COLUMNS = 200;
/** What one column of a table may remember of which rules take which values. A larger column tries every rule each time. */
export const MAX_TABLE_INDEX_BYTES = 32 * MEGABYTE;
/** The steps of the search for one table's gaps and overlaps. Past them, a warning says that the search is not complete. */
export const MAX_TABLE_CHECK_STEPS = 2_000_000;
/** The gaps, and the overlaps, that are reported for one table. */
export const MAX_TABLE_FINDINGS = 10;

// # Workers

/** The workers that are online. */
export const MAX_WORKERS = 2000;
/** The machines that report their load. */
export const MAX_WORKER_NODES = 10_000;
/** The size of a machine's report, which holds about 1,500 Storm workers. The scheduler reads all reports in each round. */
export const MAX_NODE_REPORT_BYTES = MEGABYTE / 4;
/** The characters in the name of a worker, a machine or a job type. */
export const MAX_NAME_CHARACTERS = 255;
/** The job types of one worker. */
export const MAX_TYPES_PER_WORKER = 100;
/** The jobs that one worker runs at once. */
export const MAX_SLOTS = 64;
/** The claims that wait at one server. Further ones get 429. */
export const MAX_WAITING_CLAIMS = 10_000;
/** How long a claim waits for a job. */
export const MAX_CLAIM_WAIT_MS = MINUTE_MS;
/** The shortest lease. */
export const MIN_LEASE_MS = 500;
/** The lease, unless the worker asks for another. */
export const DEFAULT_LEASE_MS = 30_000;
/** The longest lease. */
export const MAX_LEASE_MS = 10 * MINUTE_MS;
/** The leases that a job loses before it becomes an incident, since it may be what kills its workers. */
export const MAX_LOST_LEASES = 5;
/** The characters of a job's error that are kept. */
export const MAX_ERROR_CHARACTERS = 2000;

// # Placement

/** The tasks of a problem. The search keeps their numbers in 16 bits. */
export const MAX_PLACEMENT_TASKS = 50_000;
/** The nodes of a problem. */
export const MAX_PLACEMENT_NODES = 2_000;
/** The tasks times the nodes. The solver keeps an expected time for each pair. */
export const MAX_PAIRS = 5_000_000;
/** The entries of traffic between tasks. */
export const MAX_TRAFFIC_ENTRIES = 500_000;
/** The names of resources in a problem. */
export const MAX_PLACEMENT_RESOURCES = 1_000;
/** The characters of an id, or of a resource's name. */
export const MAX_ID_LENGTH = 300;
/** The largest number in a problem, so that no sum or quotient overflows. */
export const MAX_AMOUNT = 1e15;
/** The lowest speed of a node. */
export const MIN_SPEED = 1e-9;
/** The iterations of a colony. */
export const MAX_ITERATIONS = 1_000_000;
/** The ants of a colony. */
export const MAX_ANTS = 1_000;
/** The exponents of a colony. */
export const MAX_EXPONENT = 20;
/** The size of a problem's file. */
export const MAX_PROBLEM_BYTES = 128 * MEGABYTE;
/** The size of a problem that is sent to the server. */
export const MAX_PLACEMENT_BODY_BYTES = 64 * MEGABYTE;
/** How long the library or the command searches. */
export const MAX_TIME_MS = 60 * MINUTE_MS;
/** How long the server searches. */
export const MAX_PLACEMENT_TIME_MS = 30_000;
