/** packages/core/session/src/index.ts and surface.ts; the file layout is packages/session/session-persistence-jsonl. */
import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { zstdCompressSync } from 'node:zlib'
import { readLog } from '../../dsh/log.ts'

const MESSAGE_EVENTS = ['system/message', 'user/message', 'assistant/message', 'tool/result']

export const textBlock = (text: string) => ({ type: 'text', text })
export const message = (role: string, content: any[], source: object) => ({ id: randomUUID(), role, content, source })

/** There is no `events`, and nothing reaches the disk before a flush. */
export class Session {
  readonly header: any
  readonly surface = { nodes: [] as number[], replaceGeneration: 0 }
  readonly #log: any[] = []
  readonly #ctx: any
  readonly #directory: string
  #written = -1
  #publishing = false

  constructor(ctx: any, home: string, header: object) {
    this.#ctx = ctx
    this.header = header
    this.#directory = join(home, 'sessions/double', this.id)
  }

  /** A turn that a crash left open is closed as interrupted: packages/core/session/src/repair.ts. */
  static restore(ctx: any, home: string, id: string): Session | undefined {
    const [header, ...events] = readLog(home, id)
    if (!header) return undefined
    const session = new Session(ctx, home, header)
    let compacting = false
    for (const event of events) {
      // Checked only now, never when it is written: packages/session/session-format-v3-to-v4/src/relationships.ts.
      if (compacting && event.type.startsWith('turn/')) throw new Error(`${event.type} crosses an open compaction`)
      if (event.type === 'compaction/start' || event.type === 'compaction/end') compacting = !compacting
      session.#accept(event)
    }
    session.#written = events.length
    if (session.turnIsOpen) {
      const answered = new Set(events.filter(({ type }) => type === 'tool/result').map(({ data }) => data.message.toolCallId))
      for (const { type, data } of events) {
        if (type === 'tool/call' && !answered.has(data.callId)) session.appendResult(data.callId, 'The call was interrupted.', true)
      }
      session.append('turn/end', { reason: { kind: 'interrupted' } })
    }
    return session
  }

  get id(): string { return this.header.id }
  get seq(): number { return this.#log.length }
  get turnIsOpen(): boolean { return this.#log.findLast(({ type }) => type.startsWith('turn/'))?.type === 'turn/start' }

  eventAt(seq: number) { return this.#log[seq] }
  snapshotEvents(from = 0) { return Object.freeze(this.#log.slice(from)) }
  last(type: string) { return this.#log.findLast(event => event.type === type)?.data }
  deriveEventMessage({ data }: any) { return data.message ?? data }
  deriveMessages() { return this.surface.nodes.map(seq => this.deriveEventMessage(this.#log[seq])) }

  append(type: string, data: any, placement: any = {}) {
    if (this.#publishing) throw new Error('an append cannot re-enter the publication of another')
    const event = JSON.parse(JSON.stringify({ type, seq: this.seq, data, ...placement }))
    if (!isDeepStrictEqual(event.data, data)) throw new Error(`${type} carries non-JSON-serializable data`)
    this.#accept(event)
    this.#publishing = true
    try {
      this.#ctx.emit('session/event', this, event)
    } finally {
      this.#publishing = false
    }
    return event
  }

  /** Flat, where rc.8 wraps the result in a block: packages/llm/llm/src/message.ts. */
  appendResult(callId: string, text: string, isError: boolean) {
    const result = { ...message('tool', [textBlock(text)], { kind: 'tool', callId }), toolCallId: callId, isError }
    this.append('tool/result', { message: result }, { surfaceOp: 'append' })
  }

  #accept(event: any): void {
    const { type, seq, surfaceOp, sourceEventSeqs = [] } = event
    const { nodes } = this.surface
    if (MESSAGE_EVENTS.includes(type) !== (surfaceOp !== undefined)) throw new Error(`${type} has the wrong surfaceOp`)
    if (surfaceOp && this.deriveEventMessage(event).source.kind === 'plugin') throw new Error('a source must name its producer')
    if (surfaceOp === 'append') nodes.push(seq)
    else if (surfaceOp) {
      const [start, end] = [nodes.indexOf(surfaceOp.startSeq), nodes.indexOf(surfaceOp.endSeq)]
      if (start < 1 || end < start) throw new Error('startSeq and endSeq must be surface nodes after the system prompt')
      if (nodes.slice(start, end + 1).some(node => !sourceEventSeqs.includes(node))) throw new Error('a shadowed node is not cited')
      if (type === 'tool/result' && !this.turnIsOpen) throw new Error('a result can be replaced only inside a turn')
      nodes.splice(start, end - start + 1, seq)
      this.surface.replaceGeneration++
    }
    this.#log.push(event)
  }

  write(): void {
    const records = this.#written < 0 ? [this.header, ...this.#log] : this.#log.slice(this.#written)
    if (records.length === 0) return
    mkdirSync(this.#directory, { recursive: true })
    const lines = records.map(record => `${JSON.stringify(record)}\n`).join('')
    appendFileSync(join(this.#directory, 'session.v4.jsonl.zstd'), zstdCompressSync(lines))
    this.#written = this.seq
  }
}
