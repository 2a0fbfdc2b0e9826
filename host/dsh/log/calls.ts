/** Reads from DSH's events which tool calls are under way, and which of them wait for the user. */
import * as v from 'valibot'
import type { Asked, Doing, Question } from '../../contract.ts'
import type { LogEvent } from '../runtime/shapes.ts'
import { jsonOr } from './json.ts'

export interface Call {
  callId: string
  rootCallId: string
  name: string
  arguments: unknown
}

interface Approval {
  id: string
  toolName: string
  callId?: string
  reason?: string
}

const QUESTION_TOOL = 'ask_user_question'

const option = v.object({ label: v.string(), description: v.optional(v.string()) })
const question = v.object({
  id: v.string(),
  question: v.string(),
  options: v.fallback(v.array(option), []),
  multi_select: v.fallback(v.boolean(), false),
})
const questionArguments = jsonOr(v.object({ questions: v.array(question) }))

export function questionsIn(callArguments: unknown): Question[] | undefined {
  const parsed = v.safeParse(questionArguments, callArguments)
  if (!parsed.success) return undefined
  return parsed.output.questions.map(({ multi_select: multiSelect, ...rest }) => ({ ...rest, multiSelect }))
}

const anyArguments = jsonOr(v.record(v.string(), v.unknown()))

/** These arguments name what a call works on, the most telling first. */
const SUBJECTS = ['command', 'file_path', 'pattern', 'path', 'query', 'url']

function subjectOf(call: Call | undefined, names: string[]): string | null {
  const parsed = v.safeParse(anyArguments, call?.arguments)
  const values = parsed.success ? names.map(name => parsed.output[name]) : []
  return values.find(value => typeof value === 'string') ?? null
}

export class CallReader {
  readonly #open = new Map<string, Call & { questions?: Question[] }>()
  readonly #approvals = new Map<string, Approval>()

  read({ type, data }: LogEvent): void {
    if (type === 'approval/asked') this.#approvals.set((data as Approval).id, data as Approval)
    if (type === 'approval/decided') this.#approvals.delete((data as Approval).id)
    if (type !== 'turn/end') return
    this.#approvals.clear()
    this.#open.clear()
  }

  open(call: Call): void {
    const questions = call.name === QUESTION_TOOL ? questionsIn(call.arguments) : undefined
    this.#open.set(call.callId, { ...call, questions })
  }

  /** Returns the call that has got its result. */
  close(callId: string): (Call & { questions?: Question[] }) | undefined {
    const call = this.#open.get(callId)
    this.#open.delete(callId)
    return call
  }

  asked(): Asked | undefined {
    for (const { toolName: tool, reason = null, callId = '' } of this.#approvals.values())
      return { kind: 'permission', tool, reason, subject: subjectOf(this.#open.get(callId), SUBJECTS) }
    for (const { callId, questions } of this.#open.values())
      if (questions) return { kind: 'question', callId, questions }
    return undefined
  }

  doing(): Doing {
    const call = [...this.#open.values()].at(-1)
    if (!call) return { kind: 'thinking' }
    return { kind: 'call', tool: call.name, subject: subjectOf(call, ['description', ...SUBJECTS]) }
  }
}
