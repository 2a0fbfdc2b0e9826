/** packages/core/agent-loop/src/agent.ts and inbox.ts. */
import { AsyncLocalStorage } from 'node:async_hooks'
import { message, type Session, textBlock } from './session.ts'

export const initiator = new AsyncLocalStorage<Agent>()

class Inbox {
  nextStep: any[] = []
  nextTurn: any[] = []

  prepend(queue: string, item: any): void {
    this[queue === 'next-step' ? 'nextStep' : 'nextTurn'].unshift(item)
  }

  remove(id: string): boolean {
    const queue = [this.nextStep, this.nextTurn].find(items => items.some(item => item.id === id))
    queue?.splice(queue.findIndex(item => item.id === id), 1)
    return queue !== undefined
  }
}

export class Agent {
  readonly session: Session
  readonly inbox = new Inbox()
  /** Stands for the agent's scope. */
  readonly ctx: { preset: string }
  /** Absent before 0.2.2: docs/upgrade-guide/v0.2.1-alpha.4/session-model-selection. */
  model?: { current(): object, select(selection: object): void }
  readonly #host: any
  #turn: AbortController | undefined
  #wakeAgain = false
  #done: Promise<void> = Promise.resolve()

  constructor(host: any, session: Session, ownsModel: boolean) {
    this.#host = host
    this.session = session
    this.ctx = { preset: session.header.agentPreset }
    if (ownsModel) this.model = { current: () => this.selection, select: selection => session.append('model/selection', selection) }
  }

  get id(): string { return this.session.id }
  get status(): string { return this.#turn ? 'running' : 'idle' }

  get selection(): any {
    const { config, adapterDefaults } = this.session.last('request/header')?.header ?? {}
    const used = adapterDefaults ? { provider: config.provider, model: config.model } : config
    return this.session.last('model/selection') ?? used ?? this.#host.get('agentDefaultModel').currentSelection()
  }

  followup(item: any): void { this.#wake(item, 'nextTurn') }
  steer(item: any): void { this.#wake(item, 'nextStep') }
  inject(item: any): void { this.inbox.nextStep.push(item) }

  cancel(cause: object, { keepInbox = false } = {}): void {
    if (!keepInbox) this.inbox.nextStep.length = this.inbox.nextTurn.length = 0
    this.#turn?.abort(cause)
  }

  async whenIdle(): Promise<void> {
    while (this.#turn) await this.#done
  }

  #wake(item: any, queue: 'nextStep' | 'nextTurn'): void {
    // Input cannot join a turn that is being stopped.
    const stopping = this.#turn?.signal.aborted === true
    this.inbox[stopping ? 'nextTurn' : queue].push(item)
    this.#wakeAgain ||= stopping
    if (!this.#turn) this.#done = initiator.run(this, () => this.#drive())
  }

  async #drive(): Promise<void> {
    this.#turn = new AbortController()
    this.#host.emit('agent/status', { agent: this, status: 'running' })
    while (await this.#runTurn(this.#turn.signal) || this.#wakeAgain) {
      this.#wakeAgain = false
      this.#turn = new AbortController()
    }
    this.#turn = undefined
    this.#host.emit('agent/status', { agent: this, status: 'idle' })
  }

  /** Resolves with whether the queue runs next, as it does after any turn that made a request and was not stopped. */
  async #runTurn(signal: AbortSignal): Promise<boolean> {
    const { session, inbox } = this
    let reason: object = { kind: 'completed' }
    session.append('turn/start', {})
    try {
      for (let step = 1, finished = false; !finished || inbox.nextStep.length > 0; step++) {
        const claimed = [...inbox.nextStep.splice(0), ...step === 1 ? inbox.nextTurn.splice(0, 1) : []]
        // The prompt is fixed before any hook runs.
        const prompt = await this.#host.get('systemPrompt').assemble({ agent: this, scope: this })
        const { selection } = this
        const { messages } = await this.#host.waterfall(
          'agent/pre-step',
          { agent: this, messages: claimed, signal },
          async () => ({ kind: 'enter', messages: claimed }),
        )
        signal.throwIfAborted()
        if (step === 1 && messages.length === 0) return false
        finished = await this.#runStep(prompt, selection, messages, signal)
        signal.throwIfAborted()
      }
      return inbox.nextTurn.length > 0
    } catch (error) {
      reason = signal.aborted ? { kind: 'aborted' } : { kind: 'error', error: String(error) }
      return false
    } finally {
      session.append('turn/end', { reason })
      session.write()
    }
  }

  async #runStep(prompt: any, selection: any, messages: any[], signal: AbortSignal): Promise<boolean> {
    const { session } = this
    session.append('step/start', {})
    this.#admitPrompt(prompt.sections)
    for (const item of messages) session.append('user/message', item, { surfaceOp: 'append' })
    const defaulted = selection.reasoningEffort === undefined
    const config = { reasoningEffort: 'high', ...selection }
    session.append('request/header', { header: { config, tools: prompt.tools, ...defaulted && { adapterDefaults: { reasoningEffort: true } } } })
    session.write()

    const content = await this.#host.get('llm').generate(session, session.deriveMessages(), { signal })
    session.append('assistant/message', { message: message('assistant', content, { kind: 'model' }) }, { surfaceOp: 'append' })
    const calls = content.filter((block: any) => block.type === 'tool-call')
    let concluded = calls.length === 0
    for (const { id: callId, name, arguments: args } of calls) {
      session.append('tool/call', { callId, name, arguments: args })
      session.write()
      const exec = { agent: this, callId, signal, concludeTurn: () => { concluded = true } }
      const { text, isError } = await this.#host.get('tools').run(name, JSON.parse(args), exec)
      session.appendResult(callId, text, isError)
    }
    return concluded
  }

  /** The prompt is history. A changed section is appended, and its old text stays: packages/core/session/src/types.ts. */
  #admitPrompt(sections: { name: string, text: string }[]): void {
    const admitted = new Map(this.session.snapshotEvents()
      .flatMap(({ type, data }) => (type === 'system/message' ? data.message.source.sections : [])))
    const changed = sections.filter(({ name, text }) => text !== (admitted.get(name) ?? ''))
    if (changed.length === 0) return
    const source = { kind: 'system-prompt', sections: changed.map(({ name, text }) => [name, text]) }
    const content = changed.map(({ name, text }) => textBlock(`${text || `${name} no longer applies.`}\n`))
    this.session.append('system/message', { message: message('system', content, source) }, { surfaceOp: 'append' })
  }
}
