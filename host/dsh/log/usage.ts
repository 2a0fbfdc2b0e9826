/** Reads from DSH's events what the provider reported of each request. */
import type { Context } from '@deepseek-ai/cordis'
import type { ModelTokens } from '../../contract.ts'
import type { Dsh, ModelRequest } from '../port.ts'
import { on } from '../runtime/services.ts'
import type { DshSession, LogEvent, Selection } from '../runtime/shapes.ts'
import { topLevelIdOf } from '../session/agents.ts'
import { warn } from '../warnings.ts'
import { AFTER_ACCEPTANCE, type ProviderError } from './provider-error.ts'

interface Reported {
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

interface Reply extends Partial<Selection> {
  usage?: Reported
  /** Of a try that failed, DSH keeps only the chunks. */
  stream?: { chunk?: { usage?: Reported; reason?: { failure?: ProviderError } } }[]
}

const SUMMARY = 'compaction/summary'
const REPLIES = new Set(['assistant/message', 'assistant/attempt', SUMMARY])

/** `asked` is the session's model at the time. A summary names its own. */
function tokensIn({ type, data, surfaceOp }: LogEvent, asked: Selection | undefined): ModelTokens | undefined {
  // A replacement is compaction's copy of a reply that was counted already.
  if (!REPLIES.has(type) || typeof surfaceOp === 'object') return undefined
  const { stream, provider = asked?.provider, model = asked?.model, ...reply } = data as Reply
  const usage = reply.usage ?? stream?.findLast(({ chunk }) => chunk?.usage)?.chunk!.usage
  if (!usage || provider === undefined || model === undefined) return undefined
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage
  return { provider, model, input: inputTokens + cacheWriteTokens, cached: cacheReadTokens, output: outputTokens }
}

/** Tells whether this is a failed try that the model had begun to answer. One that was turned away costs nothing. */
function isBrokenOff({ type, data }: LogEvent): boolean {
  if (type !== 'assistant/attempt') return false
  const { stream = [] } = data as Reply
  return stream.length > 1 || AFTER_ACCEPTANCE.includes(stream[0]?.chunk?.reason?.failure?.code ?? '')
}

export class UsageReader {
  readonly requests: ModelRequest[] = []
  #step: ModelRequest | undefined
  #asked: Selection | undefined

  read(event: LogEvent): void {
    const { type, seq, data } = event
    if (type === 'request/header') this.#asked = (data as { header: { config: Selection } }).header.config
    if (type === 'step/start') this.requests.push((this.#step = { seq, tokens: [], broken: 0 }))
    const tokens = tokensIn(event, this.#asked)
    if (tokens && type === SUMMARY) this.requests.push({ seq, tokens: [tokens], broken: 0 })
    else if (tokens) this.#step?.tokens.push(tokens)
    else if (this.#step && isBrokenOff(event)) this.#step.broken++
  }
}

/** A subagent's log is out of reach once it has settled, so it is counted as it goes. */
export function onSubagentUsage(ctx: Context, listener: Parameters<Dsh['onSubagentUsage']>[0]): void {
  const awaited = new WeakSet<DshSession>()

  on(ctx, 'session/event', (session, event) => {
    if (session.header.origin !== 'subagent') return
    const rootId = topLevelIdOf(ctx, session)
    const tokens = tokensIn(event, REPLIES.has(event.type) ? session.requestHeader()?.config : undefined)
    const begins = event.type === 'step/start'
    if (begins) awaited.add(session)
    const brokeOff = !tokens && isBrokenOff(event)
    if (brokeOff || (tokens && event.type !== SUMMARY)) awaited.delete(session)
    const wentUnreported = brokeOff || (event.type === 'step/end' && awaited.delete(session))
    if (!begins && !tokens && !wentUnreported) return
    try {
      listener(rootId, { models: tokens ? [tokens] : [], unreported: wentUnreported ? 1 : 0 })
    } catch (error) {
      warn(`could not count the tokens of subagent ${session.id}: ${String(error)}`)
    }
  })
}
