import type { Message, ModelRequest, Reply } from './model.ts'

/** How every executor's start begins its last line. A phase's goes on in its own way. */
export const APPROVED = 'Plan approved — plan mode exited'
export const APPROVAL = `${APPROVED}; carry out the plan starting with your next step.`
export const MARKER = 'PLAN-8472\n'
export const MARKER_FILE = 'marker.txt'
export const PLAN_TITLE = 'Record the marker'
export const PLAN = `# ${PLAN_TITLE}

## Background

The workspace has no marker yet.

## Steps

1. Append the line \`PLAN-8472\` to \`${MARKER_FILE}\`.
2. Report that it is done.
`
export const SUMMARY = 'The planner read the workspace and found no marker.'
export const DONE = 'The marker is written.'
export const PIXEL = {
  mediaType: 'image/png',
  name: 'sketch.png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
}

export const call = (name: string, args: object, text = ''): Reply => ({ text, calls: [{ name, args }] })
export const bash = (command: string, text = '') => call('bash', { command, description: 'Run a command' }, text)
export const submitPlan = (plan = PLAN) => call('exit_plan_mode', { plan })

/** The calls of these replies in one message. DSH runs them in order. */
export const together = (...replies: Reply[]): Reply => ({ calls: replies.flatMap(reply => reply.calls ?? []) })

/** The reply as a real provider sends it: after some thinking, and in small pieces. */
export const streamed = (reply: Reply): Reply => ({ thinking: 'Let me think. 想一想。', deltaChars: 7, ...reply })

/** What real providers do now and then. DSH retries none of them. */
export const BROKEN = {
  closedAtOnce: { closes: 'before-content' },
  closedMidway: streamed({ text: 'I will now', closes: 'in-content' }),
  closedAtTheEnd: { ...bash('true'), closes: 'after-content' },
  invalidJson: { calls: [{ name: 'bash', args: {}, json: '{"command": "tr' }] },
  refusal: { text: 'I cannot help with that.', stopReason: 'refusal' },
  unknownStop: { text: 'One moment.', stopReason: 'pause_turn' },
  maxTokens: { text: 'I will now', stopReason: 'max_tokens' },
} satisfies Record<string, Reply>

/** A look at the workspace whose output is about `chars` long, so that there is something to compact. */
export const explore = (chars = 6000, label = 'finding') =>
  bash(`seq -f '${label} %05g' ${Math.ceil(chars / (label.length + 7))}`)

/** Enough steps that Instant compaction, which spares the latest, finds some to hide. */
export const longExploration = () => Array.from({ length: 6 }, (_, step) => explore(6000, `finding-${step}`))

/** Only a route that compacts needs a long history. */
export const explorationFor = (request?: { route: string }) =>
  request?.route === 'compact' ? longExploration() : [explore()]

/** What has arrived since the model last spoke. */
export function news(request: ModelRequest): Message[] {
  return request.messages.slice(request.messages.findLastIndex(message => message.role === 'assistant') + 1)
}

export const lastCall = (request: ModelRequest) =>
  request.messages.findLast(message => message.role === 'assistant')?.calls[0]

/** Whether this is an executor's first request. */
export function startsExecution(request: ModelRequest): boolean {
  return request.kind === 'turn' && news(request).some(message => message.text.includes(APPROVED))
}

export const wasDismissed = (request: ModelRequest) =>
  news(request).at(-1)?.text.includes('dismissed the plan review') === true

/** What the tests' model does unless told otherwise. It appends the marker, so that a second execution shows. */
export function testScript(request: ModelRequest): Reply {
  if (request.kind === 'title') return { text: 'Planning session' }
  if (request.kind === 'summary') return { text: SUMMARY }
  if (startsExecution(request)) return bash(`echo ${MARKER.trim()} >> ${MARKER_FILE}`)
  if (!request.planMode) return { text: lastCall(request)?.name === 'bash' ? DONE : 'Noted.' }
  if (wasDismissed(request)) return { text: 'Waiting for your message.' }
  return request.messages.some(message => message.role === 'tool') ? submitPlan() : explore()
}
