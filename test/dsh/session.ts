import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Question } from './api.ts'
import type { Dsh } from './dsh.ts'
import { type LogEvent, readLog } from './log.ts'
import type { ModelRequest, Reply } from './model.ts'
import { explore, MARKER_FILE, PLAN, startsExecution, submitPlan } from './script.ts'
import { until } from './until.ts'

export interface Workspace {
  id: string
  path: string
}

export interface Review {
  sessionId: string
  callId: string
  planHash: string
}

export interface Image {
  mediaType: string
  data: string
  name?: string
}

export interface Planning {
  /** What the user types after `/plan`. */
  request?: string
  images?: Image[]
  plan?: string
  /** What the planner does before it submits the plan. */
  steps?: Reply[]
}

/** One session, driven without a browser. It stays usable across restarts of its DSH. */
export class Session {
  readonly dsh: Dsh
  readonly id: string
  readonly workspace: Workspace

  constructor(dsh: Dsh, id: string, workspace: Workspace) {
    this.dsh = dsh
    this.id = id
    this.workspace = workspace
  }

  /** Another session of the same workspace, such as a hand-off's target. */
  sibling(id: string): Session {
    return new Session(this.dsh, id, this.workspace)
  }

  call(method: string, payload: object = {}): Promise<any> {
    return this.dsh.api.call(`session.${method}`, { sessionId: this.id, ...payload })
  }

  /** Picks a model in this session's composer. DSH also saves it as the default, so that is put back. */
  async useModel(provider: string, model: string, reasoningEffort?: string): Promise<void> {
    const saved = await this.dsh.inside(ctx => ctx.get('agentDefaultModel').currentSelection())
    await this.call('selectModel', { provider, model, reasoningEffort })
    await this.dsh.inside((ctx, selection) => ctx.get('agentDefaultModel').saveSelection(selection), saved)
  }

  /** The ids of the workspace's other sessions. */
  async others(): Promise<string[]> {
    const { items } = await this.dsh.api.call('session.list')
    return items
      .filter((item: any) => item.cwd === this.workspace.path && item.sessionId !== this.id)
      .map((item: any) => item.sessionId)
  }

  /** After a crash DSH may list a session as blank until it is woken, and its page then opens a new one instead. */
  async correctListing(): Promise<void> {
    const { items } = await this.dsh.api.call('session.list')
    const listedBlank = items.find((item: any) => item.sessionId === this.id)?.blank
    if (listedBlank && this.events('turn/start').length > 0)
      await this.dsh.api.rpc('/api', 'commands/list', { args: { agentId: this.id } })
  }

  async standing(): Promise<any> {
    return (await this.dsh.api.get('status', { sessionId: this.id })).plan.standing
  }

  command(line: string, images: Image[] = []): Promise<any> {
    return this.dsh.api.command(this.id, line, images)
  }

  /** Sends a message, which is queued if a turn is running. */
  async send(text: string, images: Image[] = []): Promise<void> {
    const content = [...images.map(image => ({ type: 'image', ...image })), { type: 'text', text }]
    await this.call('prompt', { mode: 'queue', content })
  }

  /** Sends a message and waits for its turn to end. */
  async chat(text: string, images: Image[] = []): Promise<void> {
    const turns = this.events('turn/end').length
    await this.send(text, images)
    await until('the turn to end', () => this.events('turn/end').length > turns)
  }

  /** Enters plan mode and waits until the plan is up for review. */
  async plan({ request = 'Plan the marker.', images, plan = PLAN, steps = [explore()] }: Planning = {}) {
    this.dsh.model.queue({ sessionId: this.id }, ...steps, submitPlan(plan))
    await this.command(`/plan ${request}`, images)
    return this.review(plan)
  }

  /** Waits until `plan` is up for review, and names that review. */
  async review(plan = PLAN): Promise<Review> {
    await until('the plan review', () => this.#pending()?.questions[0]!.detail === plan)
    // DSH writes a call to disk before it runs the tool.
    const { callId } = this.events('tool/call').at(-1)!.data
    return { sessionId: this.id, callId, planHash: createHash('sha256').update(plan).digest('hex') }
  }

  #pending(): Question | undefined {
    return this.dsh.api.questions().find(question => question.sessionId === this.id)
  }

  question(): Promise<Question> {
    return until('a question to the user', () => this.#pending())
  }

  async answer(selected: string[], custom?: string): Promise<boolean> {
    return this.dsh.api.respond(await this.question(), { selected, custom })
  }

  /** The native Approve. */
  approve(): Promise<boolean> {
    return this.answer(['Approve'])
  }

  /** The native "Chat about it". */
  async dismiss(): Promise<void> {
    await this.dsh.api.respond(await this.question())
    await this.idle()
  }

  /** Waits until no turn is running and the last one has ended on disk. */
  async idle(): Promise<void> {
    await until(`session ${this.id} to be idle`, async () => {
      const { items } = await this.dsh.api.call('session.list')
      if (items.find((item: any) => item.sessionId === this.id)?.running) return false
      return this.log().findLast(event => event.type.startsWith('turn/'))?.type !== 'turn/start'
    })
  }

  /** Waits until a plan has been carried out here, and returns the executor's first request. */
  async executed(): Promise<ModelRequest> {
    const first = await until("the executor's first request", () => this.requests().find(startsExecution))
    await this.idle()
    return first
  }

  requests(): ModelRequest[] {
    return this.dsh.model.received({ sessionId: this.id })
  }

  log(): LogEvent[] {
    return readLog(this.dsh.home, this.id)
  }

  events(type: string): LogEvent[] {
    return this.log().filter(event => event.type === type)
  }

  /** What executions have written in the workspace: one line each. */
  marker(): string {
    const path = join(this.workspace.path, MARKER_FILE)
    return existsSync(path) ? readFileSync(path, 'utf8') : ''
  }
}
