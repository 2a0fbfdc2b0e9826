/** Reads DSH's events into the port's entries. */
import * as v from 'valibot'
import { type Asked, type Card, COMMANDS, type Doing, type ModelChoice, readCard } from '../../contract.ts'
import { answer } from '../../contract/activity.ts'
import { FINISH_PHASE, report } from '../../contract/progress.ts'
import type { Entry, ModelRequest, Turn } from '../port.ts'
import { toChoice } from '../runtime/selection.ts'
import type { Agent, Block, DshSession, LogEvent, Message, Selection } from '../runtime/shapes.ts'
import type { Numbering } from '../upgrade/numbering.ts'
import { type Call, CallReader, questionsIn } from './calls.ts'
import { haltIn } from './halts.ts'
import { jsonOr } from './json.ts'
import { type FileText, isFromUser, isOurs, readUserMessage, textOf } from './messages.ts'
import { type ProviderError, readError } from './provider-error.ts'
import { FILE_TOOLS, TurnReader } from './turns.ts'
import { UsageReader } from './usage.ts'

export const PLAN_TOOL = 'exit_plan_mode'

const SKILL_TOOL = 'skill'

/** Calls of these count only once they have succeeded. */
const AWAITED_TOOLS = [SKILL_TOOL, FINISH_PHASE, ...FILE_TOOLS]

/** The events that open and settle a call made inside a code run. */
export const NESTED_CALL = 'tool/ptc-dispatch-start'
const NESTED_RESULT = 'tool/ptc-dispatch'

// DSH logs feedback only inside these words, addressed to the model.
const FEEDBACK = 'The user chose to keep planning; their feedback: '

const planArguments = jsonOr(v.object({ plan: v.pipe(v.string(), v.regex(/^\s*#\s+\S/)) }))
const skillArguments = jsonOr(v.object({ name: v.string() }))
const reportArguments = jsonOr(report)
const questionResult = jsonOr(v.object({ answers: v.array(answer) }))

// A question can time out. Its answer then comes later, as a message that repeats the questions.
const unanswered = jsonOr(v.object({ pending: v.literal(true) }))
const LATE_ANSWER = 'user-question-reply'

interface TurnEnding {
  kind: string
  reason?: Parameters<Agent['cancel']>[0]
  error?: ProviderError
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
  readonly #calls = new CallReader()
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
        this.#calls.read(event)
        const entry = this.#read(event)
        if (entry) this.#entries.push(entry)
        this.#turns.clock(event, this.#asked() !== undefined)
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

  asked(): Asked | undefined {
    this.entries()
    return this.#asked()
  }

  doing(): Doing {
    this.entries()
    return this.#calls.doing()
  }

  modelAt(seq: number): ModelChoice | undefined {
    this.entries()
    return this.#models.findLast(request => request.seq < seq)?.model
  }

  #asked(): Asked | undefined {
    return this.#reviewCallId === undefined ? this.#calls.asked() : { kind: 'review' }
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
      case 'agent/retry':
        return { type: 'continued', seq }
      case 'step/start':
        return { type: 'step', seq }
      case 'request/header':
        this.#models.push({ seq, model: toChoice((data as { header: { config: Selection } }).header.config) })
        return undefined
      case 'turn/start':
        this.#inTurn = true
        return undefined
      case 'turn/end': {
        const { reason } = data as { reason: TurnEnding | null }
        this.#inTurn = false
        this.#reviewCallId = undefined
        const halt = haltIn(reason?.reason)
        const cause = reason?.reason?.kind === 'user' && { byUser: true as const }
        return {
          type: 'turn-end',
          seq,
          at: time,
          reason: reason?.kind ?? 'completed',
          ...cause,
          ...(halt && { halt }),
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
    return { type: 'answers', seq, answers: answersIn(questionsIn(text) ?? [], text) }
  }

  #readCall(seq: number, time: number, call: Call): Entry | undefined {
    const { callId, rootCallId, name, arguments: callArguments } = call
    this.#turns.addCall(seq, name, callArguments)
    this.#calls.open(call)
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
    const call = this.#calls.close(callId)
    if (call && AWAITED_TOOLS.includes(call.name)) return isError ? undefined : this.#readSuccess(seq, call, meta)
    const questions = call?.questions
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
