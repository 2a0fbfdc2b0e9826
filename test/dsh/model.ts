import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Tokens } from '../../host/contract.ts'
import { messagesWire } from './messages-wire.ts'
import { until } from './until.ts'

export interface Call {
  id: string
  name: string
  args: any
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool'
  text: string
  /** Base64. */
  images: string[]
  calls: Call[]
  /** The call that a tool message answers. */
  callId?: string
}

export interface ModelRequest {
  kind: 'turn' | 'title' | 'summary'
  sessionId: string
  model: string
  effort: string | undefined
  system: string
  messages: Message[]
  tools: string[]
  /** Whether DSH's own plan-mode policy is in force. */
  planMode: boolean
  /** Every message's text and every call's string arguments, without the system prompt. */
  text: string
  /** Arrival, by `performance.now()`. */
  at: number
  /** Whether DSH hung up before the reply. */
  aborted: boolean
  body: any
  /** The tokens that its answer reported. A stream that closed early reported none. */
  reported?: Tokens
}

/** `json` is sent as the call's input in place of `args`, and need not be valid. */
export type SentCall = Call & { json?: string }

/** How a reply travels. */
export interface Streaming {
  /** Sends thinking, text and tool input in deltas of this many characters. Without it each block arrives whole. */
  deltaChars?: number
  /** Such as `max_tokens` or `refusal`. Without it, `tool_use` after calls and otherwise `end_turn`. */
  stopReason?: string
  /** Ends the stream there: with nothing sent, in the last block, or after the last block. */
  closes?: 'before-content' | 'in-content' | 'after-content'
}

export interface Reply extends Streaming {
  thinking?: string
  text?: string
  calls?: (Omit<SentCall, 'id'> & { id?: string })[]
  /** DSH retries 429 and 5xx, and gives up at once on 400. `retryAfter` is in seconds. */
  error?: { status: number; message: string; retryAfter?: number }
  delayMs?: number
  /** Reported in place of a count of the request and the reply. `cached` is besides the input. */
  tokens?: Partial<Tokens>
}

/** Returns nothing to leave the request to the next script. An async script holds the request while it waits. */
export type Script = (request: ModelRequest) => Reply | undefined | void | Promise<Reply | undefined | void>

export interface Answer extends Streaming {
  thinking: string
  text: string
  calls: SentCall[]
  tokens: Tokens
}

/** The HTTP protocol that DSH speaks to its model. */
export interface Wire {
  path: string
  read(body: any): Pick<ModelRequest, 'model' | 'effort' | 'system' | 'messages' | 'tools'>
  /** The whole event stream. */
  write(answer: Answer): string
}

export type Filter = Partial<Pick<ModelRequest, 'kind' | 'sessionId' | 'planMode' | 'model'>>

const tokensOf = (text: string) => Math.ceil(text.length / 4)

function matches(request: ModelRequest, filter: Filter): boolean {
  return Object.entries({ kind: 'turn', ...filter }).every(([key, value]) => request[key as keyof Filter] === value)
}

function textOf({ text, calls }: Pick<Message, 'text' | 'calls'>): string {
  return [text, ...calls.flatMap(call => Object.values(call.args).filter(value => typeof value === 'string'))].join(
    '\n',
  )
}

/** Stands in for the model's HTTP API and records what it is sent. A filter's `kind` defaults to `turn`. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = []
  readonly #fallback: Script
  #scripts: Script[] = []
  readonly #server = createServer((request, response) => {
    this.#serve(request, response).catch((error: Error) => {
      console.error('The scripted model failed:', error)
      response.writeHead(400).end(JSON.stringify({ error: { message: error.message } }))
    })
  })

  constructor(fallback: Script) {
    this.#fallback = fallback
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  async start(): Promise<void> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
  }

  stop(): void {
    this.#server.close().closeAllConnections()
  }

  /** Forgets all scripts and requests. */
  reset(): void {
    this.#scripts = []
    this.requests.length = 0
  }

  /** Later scripts are asked first. Returns a function that removes this one. */
  on(filter: Filter, script: Script | Reply): () => void {
    const filtered: Script = request => {
      if (matches(request, filter)) return typeof script === 'function' ? script(request) : script
    }
    this.#scripts.unshift(filtered)
    return () => {
      this.#scripts = this.#scripts.filter(other => other !== filtered)
    }
  }

  /** Answers the next matching requests with these replies, in order. */
  queue(filter: Filter, ...replies: Reply[]): void {
    this.on(filter, () => replies.shift())
  }

  /** Keeps matching requests waiting until `release`, after which they get the reply they would have had. */
  hold(filter: Filter): { reached: Promise<ModelRequest>; release(): void } {
    const reached = Promise.withResolvers<ModelRequest>()
    const released = Promise.withResolvers<void>()
    this.on(filter, request => {
      reached.resolve(request)
      return released.promise
    })
    return { reached: reached.promise, release: () => released.resolve() }
  }

  received(filter: Filter = {}): ModelRequest[] {
    return this.requests.filter(request => matches(request, filter))
  }

  /** The first matching request, past or future. */
  first(filter: Filter): Promise<ModelRequest> {
    return until(`a model request with ${JSON.stringify(filter)}`, () => this.received(filter)[0])
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const at = performance.now()
    if (!incoming.url?.endsWith(messagesWire.path)) return void response.writeHead(404).end()
    const body: any = await json(incoming)
    const read = messagesWire.read(body)
    const request: ModelRequest = {
      ...read,
      kind: incoming.headers['x-deepseek-harness-compact'] ? 'summary' : read.tools.length > 0 ? 'turn' : 'title',
      sessionId: String(incoming.headers['x-deepseek-harness-session-id']),
      // Releases after 0.2.1-rc.2 keep the policy in the prompt and append a status.
      planMode: read.system.lastIndexOf('You are in plan mode') > read.system.lastIndexOf('Plan mode is inactive'),
      text: read.messages.map(textOf).join('\n'),
      at,
      aborted: false,
      body,
    }
    response.on('close', () => {
      request.aborted = !response.writableEnded
    })
    this.requests.push(request)

    const {
      thinking = '',
      text = '',
      calls = [],
      error,
      delayMs,
      tokens: chosen,
      ...streaming
    } = await this.#reply(request)
    if (delayMs) await sleep(delayMs)
    if (error?.retryAfter) response.setHeader('retry-after', error.retryAfter)
    if (error) return void response.writeHead(error.status).end(JSON.stringify({ error }))
    const answer = { thinking, text, calls: calls.map(call => ({ id: `call_${randomUUID()}`, ...call })) }
    const tokens = {
      input: tokensOf(request.system + request.text + JSON.stringify(body.tools ?? '')),
      cached: 0,
      output: tokensOf(thinking + textOf(answer)),
      ...chosen,
    }
    if (!streaming.closes) request.reported = tokens
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(messagesWire.write({ ...answer, ...streaming, tokens }))
  }

  async #reply(request: ModelRequest): Promise<Reply> {
    for (const script of [...this.#scripts, this.#fallback]) {
      const reply = await script(request)
      if (reply) return reply
    }
    throw new Error(`No script answers this ${request.kind} request.`)
  }
}
