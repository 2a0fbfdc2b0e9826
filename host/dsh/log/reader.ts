/** Reads DSH's events into the port's entries. */
import * as v from 'valibot'
import { type Card, COMMANDS, type ModelChoice, readCard } from '../../contract.ts'
import { FINISH_PHASE, report } from '../../contract/progress.ts'
import type { Entry, ModelRequest, Turn } from '../port.ts'
import { toChoice } from '../runtime/selection.ts'
import type { Block, DshSession, LogEvent, Message, Selection } from '../runtime/shapes.ts'
import type { Numbering } from '../upgrade/numbering.ts'
import { jsonOr } from './json.ts'
import { type FileText, isFromUser, isOurs, readUserMessage, textOf } from './messages.ts'
import { type ProviderError, readError } from './provider-error.ts'
import { FILE_TOOLS, TurnReader } from './turns.ts'
import { UsageReader } from './usage.ts'

export const PLAN_TOOL = 'exit_plan_mode'
const QUESTION_TOOL = 'ask_user_question'

const SKILL_TOOL = 'skill'

/** The events that open and settle a call made inside a code run. */
export const NESTED_CALL = 'tool/ptc-dispatch-start'
const NESTED_RESULT = 'tool/ptc-dispatch'

// DSH logs feedback only inside these words, addressed to the model.
const FEEDBACK = 'The user chose to keep planning; their feedback: '

const planArguments = jsonOr(v.object({ plan: v.pipe(v.string(), v.regex(/^\s*#\s+\S/)) }))
const skillArguments = jsonOr(v.object({ name: v.string() }))
const reportArguments = jsonOr(report)
const questionArguments = jsonOr(v.object({ questions: v.array(v.object({ id: v.string(), question: v.string() })) }))
const questionResult = jsonOr(
  v.object({
    answers: v.array(v.object({ id: v.string(), selected: v.array(v.string()), custom: v.optional(v.string()) })),
  }),
)

// A question can time out. Its answer then comes later, as a message that repeats the questions.
const unanswered = jsonOr(v.object({ pending: v.literal(true) }))
const LATE_ANSWER = 'user-question-reply'

interface Call {
  callId: string
  rootCallId: string
  name: string
  arguments: unknown
}

type NestedCall = Omit<Call, 'callId'> & { subCallId: string; isError: boolean; content: Block[] }

export function planIn(callArguments: unknown): string | undefined {
  const parsed = v.safeParse(planArguments, callArguments)
  return parsed.success ? parsed.output.plan : undefined
}

/** Reads each event once, however often it is asked. */
export class LogReader {
  readonly #session: DshSession
  readonly #fileText: FileText
  readonly #numbering: Numbering
  readonly #entries: Entry[] = []
  readonly #questions = new Map<string, { id: string; question: string }[]>()
  /** Calls that count only once they have succeeded. */
  readonly #awaited = new Map<string, Call>()
  readonly #turns = new TurnReader()
  readonly #usage = new UsageReader()
  readonly #models: { seq: number; model: ModelChoice }[] = []
  #next = 0
  #inTurn = false
  /** A review that ended without an error, which a dismissal does too. */
  #verdict: Extract<Entry, { type: 'verdict' }> | undefined
  #planning = false
  #reviewCallId: string | undefined
  #cardCommandId: string | undefined

  constructor(session: DshSession, fileText: FileText, numbering: Numbering) {
    this.#session = session
    this.#fileText = fileText
    this.#numbering = numbering
  }

  entries(): readonly Entry[] {
    if (this.#next < this.#session.seq) {
      for (const logged of this.#session.snapshotEvents(this.#next)) {
        const event = { ...logged, seq: this.#numbering.known(logged.seq) }
        this.#turns.read(event)
        this.#usage.read(event)
        const entry = this.#read(event)
        if (entry) this.#entries.push(entry)
        this.#turns.clock(event, this.#waitsForUser())
        this.#next = logged.seq + 1
      }
    }
    return this.#entries
  }

  turns(): readonly Turn[] {
    this.entries()
    return this.#turns.turns
  }

  requests(): readonly ModelRequest[] {
    this.entries()
    return this.#usage.requests
  }

  asking(): boolean {
    this.entries()
    return this.#waitsForUser()
  }

  modelAt(seq: number): ModelChoice | undefined {
    this.entries()
    return this.#models.findLast(request => request.seq < seq)?.model
  }

  #waitsForUser(): boolean {
    return this.#questions.size > 0 || this.#reviewCallId !== undefined || this.#turns.approvals > 0
  }

  #read({ type, seq, time, data, surfaceOp }: LogEvent): Entry | undefined {
    // A replacement is compaction's copy of something that was read already.
    if (typeof surfaceOp === 'object') return undefined
    switch (type) {
      case 'user/message':
        return this.#readMessage(seq, data as Message)
      case 'plan/mode':
        this.#planning = (data as { active: boolean }).active
        // Inside a turn, and with no `/plan` since the review, only an approval ends plan mode.
        if (this.#verdict && this.#inTurn && !this.#planning) this.#verdict.approved = true
        this.#verdict = undefined
        return { type: 'plan-mode', seq, active: this.#planning }
      case 'step/start':
        return { type: 'step', seq }
      case 'request/header':
        this.#models.push({ seq, model: toChoice((data as { header: { config: Selection } }).header.config) })
        return undefined
      case 'turn/start':
        this.#inTurn = true
        return undefined
      case 'turn/end': {
        const { reason } = data as { reason: { kind: string; reason?: { kind: string }; error?: ProviderError } | null }
        this.#inTurn = false
        this.#reviewCallId = undefined
        this.#questions.clear()
        this.#awaited.clear()
        const cause = reason?.reason?.kind === 'user' && { byUser: true as const }
        return {
          type: 'turn-end',
          seq,
          at: time,
          reason: reason?.kind ?? 'completed',
          ...cause,
          ...readError(reason?.error),
        }
      }
      case 'assistant/message': {
        const { content } = (data as { message: Message }).message
        return content.some(block => block.type === 'tool-call')
          ? undefined
          : { type: 'answer', seq, at: time, text: textOf(content) }
      }
      case 'todo/write':
        return { type: 'todos', seq, ...(data as Pick<Extract<Entry, { type: 'todos' }>, 'todos'>) }
      case 'goal/change':
        // Between turns it is our own doing, which says nothing new about the work.
        return this.#inTurn && (data as { operation: string }).operation === 'complete'
          ? { type: 'goal-complete', seq }
          : undefined
      case 'tool/call':
        return this.#readCall(seq, time, { ...(data as Call), rootCallId: (data as Call).callId })
      case NESTED_CALL:
        return this.#readCall(seq, time, { ...(data as NestedCall), callId: (data as NestedCall).subCallId })
      case 'tool/result': {
        const { message, meta } = data as { message: Message; meta?: unknown }
        return this.#readResult(seq, message.source.callId!, message, meta)
      }
      case NESTED_RESULT:
        return this.#readResult(seq, (data as NestedCall).subCallId, data as NestedCall)
      case 'command/run': {
        const { name, commandId } = data as { name: string; commandId: string }
        if (name === 'plan') this.#verdict = undefined
        if (name === COMMANDS.link) this.#cardCommandId = commandId
        return undefined
      }
      case 'command/done': {
        const { commandId, text } = data as { commandId: string; text: string }
        return commandId === this.#cardCommandId ? this.#readCard(seq, text) : undefined
      }
      default:
        return undefined
    }
  }

  #readCard(seq: number, text: string): Entry {
    const card = readCard(text)
    if (card?.kind === 'offered') return offeredEntry(seq, card)
    for (const { callId } of card?.kind === 'set-aside' ? card.plans : []) {
      const index = this.#entries.findLastIndex(entry => entry.type === 'plan' && entry.callId === callId)
      if (index >= 0) this.#entries.splice(index, 1)
    }
    return { type: 'card', seq, text }
  }

  #readMessage(seq: number, message: Message): Entry | undefined {
    if (isFromUser(message)) return { type: 'message', seq, message: readUserMessage(message, this.#fileText) }
    if (isOurs(message.id)) return { type: 'reminder', seq, id: message.id }
    if (message.source.kind === 'skill-invocation') return { type: 'skill', seq, name: message.source.name! }
    if (message.source.kind !== LATE_ANSWER) return undefined
    const text = textOf(message.content)
    const parsed = v.safeParse(questionArguments, text)
    return { type: 'answers', seq, answers: answersIn(parsed.success ? parsed.output.questions : [], text) }
  }

  #readCall(seq: number, time: number, call: Call): Entry | undefined {
    const { callId, rootCallId, name, arguments: callArguments } = call
    this.#turns.addCall(seq, name, callArguments)
    if (name === QUESTION_TOOL) {
      const parsed = v.safeParse(questionArguments, callArguments)
      if (parsed.success) this.#questions.set(callId, parsed.output.questions)
    }
    if (name === SKILL_TOOL || name === FINISH_PHASE || FILE_TOOLS.includes(name)) this.#awaited.set(callId, call)
    const plan = name === PLAN_TOOL && this.#planning ? planIn(callArguments) : undefined
    if (plan === undefined) return undefined
    this.#reviewCallId = callId
    return { type: 'plan', seq, callId, rootCallId, plan, origin: { kind: 'review' }, writtenAt: time }
  }

  #readSuccess(seq: number, { name, arguments: callArguments }: Call, meta: unknown): Entry | undefined {
    if (name === SKILL_TOOL) {
      const parsed = v.safeParse(skillArguments, callArguments)
      return parsed.success ? { type: 'skill', seq, ...parsed.output } : undefined
    }
    if (name === FINISH_PHASE) {
      const parsed = v.safeParse(reportArguments, callArguments)
      return parsed.success ? { type: 'report', seq, ...parsed.output } : undefined
    }
    this.#turns.addEdit(seq, name, callArguments, meta)
    return undefined
  }

  #readResult(
    seq: number,
    callId: string,
    { content, isError }: Pick<Message, 'content' | 'isError'>,
    meta?: unknown,
  ): Entry | undefined {
    const awaited = this.#awaited.get(callId)
    if (this.#awaited.delete(callId)) return isError ? undefined : this.#readSuccess(seq, awaited!, meta)
    const questions = this.#questions.get(callId)
    if (!questions && callId !== this.#reviewCallId) return undefined
    const text = textOf(content)
    if (!questions) {
      this.#reviewCallId = undefined
      const feedbackAt = isError ? text.indexOf(FEEDBACK) : -1
      const feedback = feedbackAt < 0 ? '' : text.slice(feedbackAt + FEEDBACK.length)
      const verdict = { type: 'verdict' as const, seq, approved: false, feedback }
      this.#verdict = isError ? undefined : verdict
      return verdict
    }
    this.#questions.delete(callId)
    if (isError) return undefined
    if (!v.is(unanswered, text)) return { type: 'answers', seq, answers: answersIn(questions, text) }
    this.#turns.leaveQuestion()
    return undefined
  }
}

function offeredEntry(seq: number, { callId, plan, path, writtenAt }: Extract<Card, { kind: 'offered' }>): Entry {
  return {
    type: 'plan',
    seq,
    callId,
    rootCallId: callId,
    plan,
    writtenAt,
    origin: path === undefined ? { kind: 'answer' } : { kind: 'file', path },
  }
}

function answersIn(
  questions: { id: string; question: string }[],
  result: string,
): { question: string; text: string }[] {
  const parsed = v.safeParse(questionResult, result)
  // DSH moves a very large result to a file, and logs its ends and the path. That is then all we have.
  if (!parsed.success) return [{ question: questions.map(({ question }) => question).join('\n'), text: result }]
  return parsed.output.answers
    .map(({ id, selected, custom }) => ({
      question: questions.find(asked => asked.id === id)?.question ?? id,
      text: [...selected, ...(custom ? [custom] : [])].join('\n'),
    }))
    .filter(({ text }) => text !== '')
}
