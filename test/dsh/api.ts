import { randomUUID } from 'node:crypto'
import { ForwardedQuestions } from './forwarded-questions.ts'

export interface Question {
  rpcId: string
  sessionId: string
  questions: { id: string; question: string; detail?: string }[]
}

/** Talks to a running DSH as its page does, without a browser. */
export class Api {
  readonly origin: string
  /** DSH trades the launch token in its URL for this. */
  readonly cookie: string
  #forwarded: ForwardedQuestions | undefined

  constructor(origin: string, cookie: string) {
    this.origin = origin
    this.cookie = cookie
  }

  static async connect(launchUrl: string): Promise<Api> {
    const { origin } = new URL(launchUrl)
    const response = await fetch(launchUrl, { redirect: 'manual' })
    return new Api(
      origin,
      response.headers
        .getSetCookie()
        .map(cookie => cookie.split(';')[0])
        .join('; '),
    )
  }

  post(path: string, body: unknown): Promise<Response> {
    const headers = { 'content-type': 'application/json', 'cookie': this.cookie }
    return fetch(this.origin + path, { method: 'POST', headers, body: JSON.stringify(body) })
  }

  /** Any RPC channel. Resolves with the value in DSH's envelope, and rejects with its error. */
  async rpc(channel: string, method: string, payload: unknown): Promise<any> {
    const response = await this.post(`${channel}/${method}`, {
      type: 'client-request',
      rpcId: randomUUID(),
      method,
      payload,
    })
    if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
    const { result } = (await response.json()) as any
    if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  /** One of DSH's own methods, such as `session.create`. */
  call(method: string, payload: object = {}): Promise<any> {
    const request = method === 'session.prompt' ? { requestId: randomUUID(), ...payload } : payload
    // Arguments go by the name of the host method's parameters.
    const args = method.startsWith('settings.')
      ? payload
      : { [method === 'session.list' ? '_request' : 'request']: request }
    return this.rpc('/api', method.replace('.', '/'), { args })
  }

  /** Runs a slash command. Resolves with `{kind, text}`, or undefined if there is no such command. */
  async command(sessionId: string, line: string, images: object[] = []): Promise<any> {
    const args = { agentId: sessionId, line, submittedAttachments: images.map(image => ({ type: 'image', ...image })) }
    return (await this.rpc('/api', 'commands/execute', { args }))?.result
  }

  /** An endpoint of a plugin. DSH serves them under its own channel. */
  plugin(name: string, endpoint: string, payload: unknown): Promise<any> {
    return this.rpc('/api', `${name}/${endpoint}`, payload)
  }

  /** One of Great Plan's endpoints. Resolves with its reply: `{ok: true, value}` or `{ok: false, failure}`. */
  ask(endpoint: string, payload: unknown = {}): Promise<any> {
    return this.plugin('great-plan', endpoint, payload)
  }

  /** As `ask`, for a request that must succeed. */
  async get(endpoint: string, payload: unknown = {}): Promise<any> {
    const reply = await this.ask(endpoint, payload)
    if (!reply.ok) throw new Error(`${endpoint}: ${JSON.stringify(reply.failure)}`)
    return reply.value
  }

  get forwarded(): ForwardedQuestions {
    return (this.#forwarded ??= new ForwardedQuestions(this.origin, this.cookie, this))
  }

  /** The questions that wait for the user, plan reviews included. They arrive shortly after the first call. */
  questions(): Question[] {
    return this.forwarded.waiting()
  }

  /** Answers as the native card does, or dismisses if there is no answer. Resolves with whether this came first. */
  async respond({ rpcId, questions }: Question, answer?: { selected: string[]; custom?: string }) {
    return this.forwarded.respond(rpcId, answer && questions.map(({ id }) => ({ id, ...answer })))
  }
}
