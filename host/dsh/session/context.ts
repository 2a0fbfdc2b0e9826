/** The model's context: where the plan lies in it, what it costs, and DSH's summary of it. */
import type { Context } from '@deepseek-ai/cordis'
import { type LastRequest, NO_THINKING } from '../../contract.ts'
import { failureOf, Refusal } from '../../contract/refusal.ts'
import { holdsImage } from '../log/messages.ts'
import { PLAN_TOOL, planIn } from '../log/reader.ts'
import type { ContextSize, PlanEntry, Session } from '../port.ts'
import { toChoice } from '../runtime/selection.ts'
import { find, need, on } from '../runtime/services.ts'
import type { Agent, Assembly, LogEvent, Message } from '../runtime/shapes.ts'

export const GUIDANCE_SECTION = 'great-plan:guidance'
const PLAN_MODE_SECTIONS = new Set(['plan:policy', GUIDANCE_SECTION])

/** A DSH that has this section keeps the plan policy in the prompt, and appends only the sections that change. */
const PLAN_STATUS_SECTION = 'plan:status'
/** The new status, and the notice around it. Not measured. */
const STATUS_UPDATE_TOKENS = 60

/** The frame that DSH puts around a summary, rounded up. */
const SUMMARY_FRAME_TOKENS = 150
const DEFAULT_SUMMARY_TOKENS = 8192

/** DSH has no code for a summary that would save nothing, only these words. */
const NO_SHORTER = 'summary is not smaller'

/** What DSH injects into every new session: AGENTS.md, the list of skills, the runtime snapshot. */
const STANDING_FORMS = new Set(['instructions', 'catalog', 'snapshot'])

export function countTokens(ctx: Context, text: string): number {
  return need(ctx, 'tokenMeter').estimateMessage({ content: [{ type: 'text', text }] })
}

/**
 * The surface nodes before the assistant message that holds the plan. None if compaction has taken it; all if no call
 * did.
 */
function nodesBefore({ session }: Agent, plan: PlanEntry): readonly number[] {
  const events = session.snapshotEvents()
  const holder = events.findLast(event => event.seq < plan.seq && event.type === 'assistant/message')
  const end = plan.origin.kind === 'review' ? Math.max(0, session.surface.nodes.indexOf(holder?.seq ?? -1)) : undefined
  const nodes = session.surface.nodes.slice(0, end)
  // DSH keeps the system prompt as the first node, and lets nothing replace it.
  return events[nodes[0] ?? -1]?.type === 'system/message' ? nodes.slice(1) : nodes
}

export async function summarizeBefore(
  ctx: Context,
  agent: Agent,
  plan: PlanEntry,
  signal: AbortSignal,
  verdictLogged: () => Promise<unknown>,
): Promise<void> {
  if (signal.aborted) throw new Refusal('compaction-cancelled')
  const nodes = nodesBefore(agent, plan)
  const [start, end] = [nodes[0], nodes.at(-1)]
  const onlyASummary = nodes.length === 1 && typeof agent.session.snapshotEvents(start)[0]?.surfaceOp === 'object'
  if (start === undefined || end === undefined || onlyASummary) throw new Refusal('nothing-to-compact')

  const answered = new AbortController()
  const summary = need(ctx, 'compaction', agent).compactRegion(
    start,
    end,
    agent,
    AbortSignal.any([signal, answered.signal]),
  )
  // The summary must end first: DSH refuses to load a log in which a turn ends inside a compaction.
  const stopListening = on(ctx, 'tools/post-execute', async (call, _result, next) => {
    if (call.agent === agent && call.name === PLAN_TOOL) {
      answered.abort()
      await Promise.allSettled([summary])
    }
    return next()
  })
  try {
    await summary.finally(stopListening)
  } catch (error) {
    if (answered.signal.aborted) {
      await verdictLogged()
      throw new Refusal('compaction-cancelled')
    }
    const busy = error instanceof Error && 'code' in error && error.code === 'busy'
    const { detail } = failureOf(error)
    if (detail?.includes(NO_SHORTER)) throw new Refusal('summary-failed', { detail, noShorter: true })
    throw new Refusal(busy ? 'compaction-busy' : 'summary-failed', { detail })
  }
}

export function summarizedThrough({ session }: Agent): number {
  const events = session.snapshotEvents()
  const summary = events.findLast(({ type }) => type === 'compaction/summary')
  let seq = (summary?.data as { shadowedSeqs: number[] } | undefined)?.shadowedSeqs.at(-1) ?? -1
  // A replacement is logged later than what it stands for.
  while (typeof events[seq]?.surfaceOp === 'object') seq = events[seq]!.sourceEventSeqs?.at(-1) ?? -1
  return seq
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/**
 * The prompt and tools of a new session with this preset. The agent stays out of the context: for one whose directory
 * has vanished, assembling would move it to another.
 */
async function startingPrompt(ctx: Context, agent: Agent, preset: string | null): Promise<Assembly> {
  const prompt = need(ctx, 'systemPrompt')
  if (preset === null) return prompt.assemble({ scope: agent })
  const lease = await need(ctx, 'agentPresets').acquireScope(preset)
  try {
    return await prompt.assemble({ scope: lease.key })
  } finally {
    await lease[Symbol.asyncDispose]()
  }
}

const outsidePlanMode = ({ sections }: Assembly): string =>
  sections
    .filter(({ name, text }) => text !== '' && !PLAN_MODE_SECTIONS.has(name))
    .map(({ text }) => text)
    .join('\n\n')

export async function contextSize(ctx: Context, agent: Agent, plan: PlanEntry): Promise<ContextSize> {
  const { session } = agent
  const header = session.requestHeader()
  const [assembly, model] = await Promise.all([
    startingPrompt(ctx, agent, null),
    // The planner's provider may have been removed since. DSH then has no model to append a prompt for.
    header &&
    need(ctx, 'llm')
      .listProviders()
      .some(({ id }) => id === header.config.provider)
      ? need(ctx, 'llm').resolveModelInfo(header.config.provider, header.config.model)
      : undefined,
  ])
  const events = session.snapshotEvents()
  const { baseline, surfaceDeltaTokens, nodes } = need(ctx, 'tokenMeter').measure(session)
  const tokensOf = (wanted: (seq: number) => boolean): number =>
    sum(nodes.filter(({ seq }) => wanted(seq)).map(({ tokens }) => tokens))
  const isPrompt = (seq: number): boolean => events[seq]?.type === 'system/message'
  const before = new Set(nodesBefore(agent, plan))
  const reply = events.findLast(({ type }) => type === 'assistant/message')
  const last = reply && lastRequest(agent, events, reply)
  const nextPrompt = countTokens(ctx, outsidePlanMode(assembly))
  return {
    prompts: tokensOf(isPrompt),
    nextPrompt,
    promptUpdate: assembly.sections.some(({ name }) => name === PLAN_STATUS_SECTION)
      ? STATUS_UPDATE_TOKENS
      : nextPrompt,
    tools: countTokens(ctx, JSON.stringify(header?.tools ?? assembly.tools)),
    conversation: tokensOf(seq => !isPrompt(seq)),
    // The meter's own figure is 0 once the request's header has changed.
    sinceLastRequest: reply && !last?.compactedSince ? tokensOf(seq => seq > reply.seq) : surfaceDeltaTokens,
    beforePlan: tokensOf(seq => before.has(seq) && !isPrompt(seq)),
    standing: standingTokens(ctx, events),
    summaryLimit: (find(ctx, 'compaction', agent)?.config?.maxTokens ?? DEFAULT_SUMMARY_TOKENS) + SUMMARY_FRAME_TOKENS,
    lastRequest: last ? { ...last, tokens: baseline.tokens } : null,
    appendsPrompt: model?.systemPromptUpdate === 'in-history',
  }
}

function lastRequest(
  { session }: Agent,
  events: readonly LogEvent[],
  reply: LogEvent,
): Omit<LastRequest, 'tokens'> | undefined {
  const header = session.requestHeader()
  if (!header) return undefined
  const model = toChoice(header.config)
  const mode = events.findLast(({ type, seq }) => type === 'plan/mode' && seq < reply.seq)?.data as
    | { active: boolean }
    | undefined
  const has = (type: string, message: Message | null): boolean =>
    message?.content.some(block => block.type === type) ?? false
  // With no effort named, only the reply shows whether the model thinks.
  const thought =
    model.effort === undefined ? has('reasoning', session.deriveEventMessage(reply)) : model.effort !== NO_THINKING
  return {
    model,
    ageMs: Date.now() - reply.time,
    inPlanMode: mode?.active ?? false,
    compactedSince: events.slice(reply.seq).some(({ surfaceOp }) => typeof surfaceOp === 'object'),
    callsWithoutThinking: !thought && session.deriveMessages().some(message => has('tool-call', message)),
  }
}

export async function startingTokens(ctx: Context, agent: Agent, preset: string | null): Promise<number> {
  const assembly = await startingPrompt(ctx, agent, preset)
  // A preset whose persona is its whole prompt, as Minimal's is, injects nothing either.
  const standing = assembly.sections.length > 1 ? standingTokens(ctx, agent.session.snapshotEvents()) : 0
  return countTokens(ctx, outsidePlanMode(assembly) + JSON.stringify(assembly.tools)) + standing
}

function standingTokens(ctx: Context, events: readonly LogEvent[]): number {
  const meter = need(ctx, 'tokenMeter')
  return sum(
    events
      .slice(
        0,
        events.findIndex(({ type }) => type === 'assistant/message'),
      )
      .flatMap(({ type, data }) => (type === 'user/message' ? [data as Message] : []))
      .filter(({ source }) => STANDING_FORMS.has(source.form ?? ''))
      .map(message => meter.estimateMessage(message)),
  )
}

export function holds(messages: readonly Message[], ...[text, call]: Parameters<Session['holds']>): boolean {
  return messages.some(({ content }) =>
    content.some(block => {
      if (block.type === 'text') return block.text.includes(text)
      if (block.type !== 'tool-call' || !call) return false
      // Inside a code run the plan is a string literal, which only its call can vouch for.
      return block.name === PLAN_TOOL
        ? planIn(block.arguments) === text
        : call.rootCallId !== call.callId && block.id === call.rootCallId
    }),
  )
}

export function hasImages(agent: Agent, from: PlanEntry | undefined): boolean {
  const { session, inbox } = agent
  const skipped = new Set(from && nodesBefore(agent, from))
  const sent = session.surface.nodes.flatMap(seq =>
    skipped.has(seq) ? [] : (session.deriveEventMessage(session.eventAt(seq)!) ?? []),
  )
  return [...sent, ...inbox.nextStep, ...inbox.nextTurn].some(({ content }) => holdsImage(content))
}
